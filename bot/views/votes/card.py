"""The card of a vote."""

from bot.chat.cards import Action, Block, Button, Card, Menu, Preformatted, Small, Style
from bot.chat.text import Line, Strong, line
from bot.views.votes import council
from bot.views.votes.about import (
    asker_lines,
    change_lines,
    link_lines,
    option_lines,
    remark_lines,
    why_stopped,
)
from bot.views.votes.advice import advice_parts, read_line, unread_lines
from bot.views.votes.board import needs_meaning, readout
from bot.views.votes.polls import with_poll
from bot.views.votes.prose import sentences, whole_sentences
from bot.views.words import Words, dotted, excerpt
from core.council.decision import Decision, State
from core.council.links import Relation
from core.council.units import Tier, TierSource, Unit, Verdict
from core.locales import Language

_SUBJECT_LENGTH = 160
_QUESTION_SHOWN = 500
_BUTTON_LENGTH = 70


def decision_card(decision: Decision) -> Card:
    return with_poll(_council_card(decision, Words(decision.language)), decision)


def _council_card(decision: Decision, words: Words) -> Card:
    if decision.hidden:
        return _hidden_card(decision, words)
    if decision.state is State.UNVOTABLE:
        return _unvotable_card(decision, words)
    if decision.state is State.FAILED:
        return _failed_card(decision, words)
    if decision.terminal:
        return _board_card(decision, words)
    return Card(
        headline=headline(decision, words),
        body=(
            *advice_parts(decision, words),
            *map(Small, _question(decision)),
            *change_lines(decision, words),
            *(() if decision.verdict is Verdict.APPROVE else option_lines(decision, words)),
            *unread_lines(decision, words),
            *remark_lines(decision, words),
            *asker_lines(
                decision, words, read_line(decision, words), _tier_if_it_matters(decision, words)
            ),
        ),
        blocks=council.unit_blocks(decision, words),
        footer=line(council.plain_tally(decision, words) if _is_split(decision) else ""),
        buttons=_buttons(decision, words),
        menus=_menus(decision, words),
    )


def headline(decision: Decision, words: Words) -> Line:
    """It is the notification too, so it names the subject."""
    verdict = Strong(council.verdict_with_tally(decision, words))
    meaning = "" if _speaks_for_itself(decision) else council.verdict_meaning(decision, words)
    return dotted(verdict, meaning, _subject(decision), decision.id)


def offers_retry(decision: Decision) -> bool:
    ended = decision.state in (State.DECIDED, State.FAILED)
    retried = any(link.relation is Relation.RETRY for link in decision.follow_ups)
    return ended and bool(decision.failed_units) and not retried


def _speaks_for_itself(decision: Decision) -> bool:
    """Whether the English verdict and its tally say all. An outvoted veto needs its rule."""
    if decision.language is not Language.EN or decision.options or decision.weights:
        return False
    if decision.verdict is None or decision.decided_by_failure:
        return False
    return decision.verdict is not Verdict.VETO or decision.approvals < decision.rejections


def _is_split(decision: Decision) -> bool:
    return bool(decision.approvals and decision.rejections)


def _tier_if_it_matters(decision: Decision, words: Words) -> Line:
    matters = decision.criticality is Tier.CRITICAL or decision.matched_keywords
    return council.tier_line(decision, words) if matters else ()


def _subject(decision: Decision) -> str:
    """The question; or of a long one, the last sentence that asks something."""
    question = " ".join(decision.question.split())
    if len(question) <= _SUBJECT_LENGTH:
        return question
    parts = [each.strip() for each in sentences(decision.question)]
    asking = [each for each in parts if each.endswith(("?", "？"))]
    return excerpt(asking[-1] if asking else parts[0], _SUBJECT_LENGTH)


def _hidden_card(decision: Decision, words: Words) -> Card:
    return Card(
        headline=headline(decision, words),
        body=(
            *_question(decision),
            *option_lines(decision, words),
            *unread_lines(decision, words),
            *asker_lines(decision, words, read_line(decision, words)),
        ),
        buttons=(words.button("vote.details", "vote.details", decision.seq),),
    )


def _unvotable_card(decision: Decision, words: Words) -> Card:
    suggestions = decision.clerk_result.suggestions if decision.clerk_result else ()
    options = decision.clerk_result.options if decision.clerk_result else ()
    choose = words.button("choice.choose", "vote.choose", decision.seq, style=Style.PRIMARY)
    rewordings = (
        Button(
            excerpt(text, _BUTTON_LENGTH),
            Action.of("vote.option", decision.seq, index),
            Style.PLAIN if options else Style.PRIMARY,
        )
        for index, text in enumerate(suggestions)
    )
    return Card(
        headline=headline(decision, words),
        body=(
            *_question(decision),
            *asker_lines(decision, words),
            line(why_stopped(decision, words)),
            *(line("• ", text) for text in options or suggestions),
            *link_lines(decision, words),
            *council.note_lines(decision, words),
        ),
        buttons=(
            *([choose] if options else []),
            *rewordings,
            words.button("vote.reword", "vote.reword", decision.seq),
            words.button("vote.anyway", "vote.anyway", decision.seq),
        ),
    )


def _failed_card(decision: Decision, words: Words) -> Card:
    units_by_cause: dict[str, list[str]] = {}
    for opinion in decision.opinions:
        if opinion.error:
            units_by_cause.setdefault(words.of(opinion.error), []).append(opinion.unit)
    causes = (dotted(Strong(words.listed(units)), cause) for cause, units in units_by_cause.items())
    return Card(
        headline=headline(decision, words),
        body=(
            *_question(decision),
            *asker_lines(decision, words),
            *causes,
            *link_lines(decision, words),
            *council.note_lines(decision, words),
        ),
        buttons=_retry_button(decision, words),
    )


def _board_card(decision: Decision, words: Words) -> Card:
    blocks = (
        Block(
            council.colour_of(decision, unit),
            dotted(Strong(unit), council.stance_word(decision, unit, words)),
        )
        for unit in Unit
    )
    meaning = council.verdict_meaning(decision, words) if needs_meaning(decision) else ""
    raised_by_clerk = decision.criticality_source is TierSource.CLERK
    return Card(
        headline=dotted(
            Strong(council.verdict_word(decision, words)), meaning, _subject(decision), decision.id
        ),
        body=(
            *map(Small, _question(decision)),
            Preformatted("\n".join(readout(decision))),
            *(asker_lines(decision, words) if decision.via else ()),
            *([Small(council.tier_line(decision, words))] if raised_by_clerk else []),
            *unread_lines(decision, words),
            *remark_lines(decision, words),
        ),
        blocks=tuple(blocks),
        buttons=_buttons(decision, words),
        menus=_menus(decision, words),
    )


def _question(decision: Decision) -> tuple[Line, ...]:
    """Nothing, if the headline holds all of it."""
    question = whole_sentences(decision.question, _QUESTION_SHOWN)
    return () if question == _subject(decision) else (line(question),)


def _buttons(decision: Decision, words: Words) -> tuple[Button, ...]:
    if not decision.closed:
        return (words.button("vote.refresh", "vote.refresh", decision.seq),)
    return (
        *_retry_button(decision, words),
        words.button("advice.ask_why", "vote.why", decision.seq),
        words.button("vote.details", "vote.details", decision.seq),
        words.button("vote.record", "vote.record", decision.seq),
        *(() if decision.poll else [words.button("poll.ask_team", "poll.open", decision.seq)]),
    )


def _retry_button(decision: Decision, words: Words) -> tuple[Button, ...]:
    retry = words.button("vote.retry", "vote.retry", decision.seq, style=Style.PRIMARY)
    return (retry,) if offers_retry(decision) else ()


def _menus(decision: Decision, words: Words) -> tuple[Menu, ...]:
    items = (
        words.button("vote.appeal", "vote.appeal", decision.seq),
        words.button("vote.personas", "persona.show"),
        words.button("vote.history", "history.open"),
    )
    return (Menu(words("common.more"), items, minor=True),) if decision.closed else ()
