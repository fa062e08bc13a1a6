"""All of a decision, for one person: cards, and a file with what they shorten."""

from bot.chat.cards import Block, Card, File
from bot.chat.text import Strong, Time, line, plain
from bot.views.votes import council
from bot.views.votes.about import about
from bot.views.votes.advice import ADVICE_SHOWN, advice_parts, all_evidence
from bot.views.votes.card import headline
from bot.views.votes.opinions import opinion_reply, provenance, reasons, working
from bot.views.votes.outcomes import NOTE_SHOWN
from bot.views.votes.polls import all_votes, sides_card
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted
from core.council.decision import Decision

_CONTEXT_SHOWN = 600
_CARD_LENGTH = 4500


def details(decision: Decision) -> list[Card]:
    return [*_council_details(decision), *team_votes(decision)]


def team_votes(decision: Decision) -> list[Card]:
    poll = decision.poll
    return [sides_card(decision, poll)[0]] if poll and poll.votes else []


def _council_details(decision: Decision) -> list[Card]:
    """One card with everything; or, if that would not fit, a card more for each unit."""
    words = Words(decision.language)
    context = decision.context and dotted(
        Strong(words("vote.context")), whole_sentences(decision.context, _CONTEXT_SHOWN)
    )
    body = (
        line(decision.question),
        *([context] if context else []),
        *all_evidence(decision, words),
        *about(decision, words),
    )
    advice = advice_parts(decision, words) if decision.advice else ()
    summing_up = [Card(line(Strong(words("advice.summing_up"))), advice)] if advice else []
    footer = dotted(council.figures(decision), Time(decision.created_at))
    blocks = tuple(
        Block(
            council.colour_of(decision, opinion.unit),
            council.unit_title(decision, opinion.unit, words),
            (*reasons(opinion, words), provenance(opinion, words)),
        )
        for opinion in decision.opinions
    )
    length = len(decision.question) + sum(len(plain(each)) for b in blocks for each in b.lines)
    used_abilities = any(opinion.tool_calls for opinion in decision.opinions)
    if length + len(decision.advice or "") + _CONTEXT_SHOWN <= _CARD_LENGTH and not used_abilities:
        return [Card(headline(decision, words), (*advice, *body), blocks, footer)]
    replies = (opinion_reply(decision, opinion).card for opinion in decision.opinions)
    return [Card(headline(decision, words), body, footer=footer), *summing_up, *replies]


def full_texts(decision: Decision) -> File | None:
    """One file with whatever the cards of `details` shorten, if they shorten anything."""
    words = Words(decision.language)
    texts = (
        {words("vote.context"): decision.context} if len(decision.context) > _CONTEXT_SHOWN else {}
    )
    for note in decision.team_notes[-1:]:
        notes = {words("form.why"): note.why, words("vote.outcome"): note.outcome}
        texts |= {label: text for label, text in notes.items() if len(text) > NOTE_SHOWN}
    if (poll := decision.poll) and not sides_card(decision, poll)[1]:
        texts[words("poll.title")] = all_votes(decision, poll, {})
    if decision.advice and len(decision.advice) > ADVICE_SHOWN:
        texts[words("advice.summing_up")] = decision.advice
    for opinion in decision.opinions:
        if opinion.analysis:
            texts[opinion.unit] = "\n\n".join(map(plain, working(opinion, words)))
        texts |= {
            file.name: file.content.decode() for file in opinion_reply(decision, opinion).files
        }
    content = "\n".join(f"===== {label} =====\n{text}\n" for label, text in texts.items())
    return File(f"decision-{decision.seq}.txt", content.encode()) if texts else None
