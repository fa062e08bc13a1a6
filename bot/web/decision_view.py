"""A decision as the page shows it, worded by the same views as its card."""

from bot.views.votes import board, council
from bot.views.votes.about import about, why_stopped
from bot.views.votes.advice import advice_parts, all_evidence, unread_lines
from bot.views.votes.card import offers_retry
from bot.views.votes.prose import prose
from bot.views.words import Words
from bot.web.requests import Json
from bot.web.spans import lines, spans
from core.council.decision import Decision, State
from core.council.opinion import Opinion, WhyQuestion
from core.council.report import tally_of, unanimity_of
from core.council.units import Unit
from core.council.vote_input import ClerkResult


def decision_view(decision: Decision, words: Words) -> Json:
    clerk = decision.clerk_result or ClerkResult()
    advice = (prose(decision.advice),) if decision.advice else advice_parts(decision, words)
    unread = unread_lines(decision, words)
    read = (each for each in all_evidence(decision, words) if each not in unread)
    unanswered = any(not each.explanations for each in decision.why_questions)
    return {
        "key": decision.key,
        "seq": decision.seq,
        "id": decision.id,
        "state": decision.state,
        "busy": not (decision.finished or decision.hidden) or unanswered,
        "hidden": decision.hidden,
        "options": decision.options,
        "language": decision.language,
        "createdAt": decision.created_at,
        "question": decision.question,
        "context": decision.context,
        "verdict": {
            "label": decision.verdict and decision.verdict.label,
            "word": words("poll.open") if decision.hidden else board.verdict_word(decision),
            "colour": board.verdict_colour(decision).name.lower(),
            "meaning": council.verdict_meaning(decision, words),
            "needsMeaning": board.needs_meaning(decision),
        },
        "readout": board.readout(decision),
        "figures": _figures(decision),
        "advice": lines(advice),
        "units": [_unit(decision, unit, words) for unit in Unit],
        "about": lines((*about(decision.but(team_notes=(), poll=None), words), *read)),
        "unread": lines(unread),
        "teamNotes": [
            each.model_dump(mode="json") | {"did": words.of(each.in_words)}
            for each in decision.team_notes
        ],
        "why": [_why(each, words) for each in decision.why_questions],
        "stopped": decision.state is State.UNVOTABLE
        and {
            "doubt": why_stopped(decision, words),
            "suggestions": clerk.suggestions,
            "options": clerk.options,
        },
        "can": _offered(decision),
    }


def _figures(decision: Decision) -> Json:
    decided, tally = decision.state is State.DECIDED, tally_of(decision)
    return {
        "vote": str(tally) if decided and tally else None,
        "unanimous": unanimity_of(decision) if decided else None,
        "confidence": decision.confidence_avg,
        "elapsedMs": decision.elapsed_ms if decision.closed else None,
    }


def _unit(decision: Decision, unit: Unit, words: Words) -> Json:
    # A unit may have answered before the clerk stopped the vote.
    opinion = None if decision.state is State.UNVOTABLE else decision.opinion_of(unit)
    idle = opinion is None and (decision.closed or decision.hidden)
    resting = "SEALED" if decision.hidden else "STANDBY"
    return {
        "unit": unit,
        "name": unit.slug,
        "role": council.role_word(decision.roles.get(unit, ""), words),
        "colour": "idle" if idle else council.colour_of(decision, unit).name.lower(),
        "thinking": opinion is None and not idle,
        "writing": unit in decision.at_work and not (decision.closed or decision.hidden),
        "stance": resting if idle else council.stance_word(decision, unit, words),
        "shield": resting if idle else board.shield_word(decision, unit),
        "opinion": _opinion(opinion, words) if opinion and not opinion.awaits_reasons else None,
    }


def _opinion(opinion: Opinion, words: Words) -> Json:
    return opinion.model_dump(mode="json") | {
        "error": opinion.error and words.of(opinion.error),
        "confidence": opinion.confidence if opinion.has_confidence else None,
    }


def _why(question: WhyQuestion, words: Words) -> Json:
    answers = [
        {
            "unit": each.unit,
            "text": spans(prose(words.of(each.error) if each.error else each.answer)),
            "newFacts": each.new_facts,
        }
        for each in question.explanations
    ]
    return {"text": question.text, "by": question.by, "answers": answers}


def _offered(decision: Decision) -> Json:
    """Which buttons make sense. The service still judges each press."""
    decided, own = decision.state is State.DECIDED, decision.plan is None
    return {
        "retry": own and offers_retry(decision),
        "why": decided,
        "appeal": decided and own,
        "record": decided and own,
        "poll": decided and own and decision.poll is None,
    }
