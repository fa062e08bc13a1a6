"""The units' full reasons: one reply each in a thread, or all together in private."""

import json
from dataclasses import dataclass

from bot.chat.cards import Block, Card, File, Part, Preformatted, Small
from bot.chat.text import Line, Strong, Time, line, plain
from bot.views.votes import council
from bot.views.votes.about import about
from bot.views.votes.advice import ADVICE_SHOWN, advice_parts, all_evidence
from bot.views.votes.card import headline
from bot.views.votes.outcomes import NOTE_SHOWN
from bot.views.votes.polls import all_votes, sides_card
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted
from core.council.decision import Decision
from core.council.opinion import Opinion, ToolCall

_INLINE_LENGTH = 500
_CONTEXT_SHOWN = 600
_CARD_LENGTH = 4500
_FINDINGS_SHOWN = 6
_ITEM_LENGTH = 350


@dataclass(frozen=True)
class ThreadReply:
    card: Card
    files: tuple[File, ...]


def opinion_reply(decision: Decision, opinion: Opinion) -> ThreadReply:
    words = Words(decision.language)
    uses = [
        _ability_use(call, f"{opinion.unit.slug}-{decision.seq}-{index}", words)
        for index, call in enumerate(opinion.tool_calls, 1)
    ]
    card = Card(
        headline=council.unit_title(decision, opinion.unit, words),
        body=(*_reasons(opinion, words), *(part for parts, _ in uses for part in parts)),
        footer=_provenance(opinion, words),
    )
    return ThreadReply(card, tuple(file for _, files in uses for file in files))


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
            (*_reasons(opinion, words), _provenance(opinion, words)),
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


def working(opinion: Opinion, words: Words) -> tuple[Line, ...]:
    """All that a hosted unit wrote, unshortened."""
    lines = (
        line(Strong(words("advice.analysis")), "\n", opinion.analysis),
        _listed(words("advice.findings"), *opinion.findings),
        _listed(words("advice.steps"), *opinion.steps),
    )
    return tuple(filter(None, lines))


def _reasons(opinion: Opinion, words: Words) -> tuple[Line, ...]:
    if opinion.error:
        return (line(words.of(opinion.error)),)
    lines = (
        *(_findings(opinion) if opinion.findings else _short_reasons(opinion, words)),
        *(line("“", _item(quote).strip('"“”'), "”") for quote in opinion.quotes),
        *(council.fix_line(fix, words) for fix in opinion.fixes),
        *_ranking(opinion, words),
    )
    return tuple(filter(None, lines))


def _findings(opinion: Opinion) -> tuple[Line, ...]:
    return tuple(line("• ", _item(each)) for each in opinion.findings[:_FINDINGS_SHOWN])


def _short_reasons(opinion: Opinion, words: Words) -> tuple[Line, ...]:
    return (
        line(opinion.reason),
        _listed(words("council.key_factors"), *opinion.key_factors),
        _listed(words("council.risks"), *opinion.risks),
        _listed(words("council.worrying_tasks"), words.listed(opinion.worries)),
        _listed(
            words("advice.steps" if opinion.caveats == opinion.next_step else "council.caveats"),
            opinion.caveats,
        ),
    )


def _ranking(opinion: Opinion, words: Words) -> tuple[Line, ...]:
    if not opinion.ranking:
        return ()
    accepted = dotted(Strong(words("choice.acceptable")), *opinion.acceptable)
    return (
        dotted(Strong(words("choice.ranking")), " > ".join(opinion.ranking)),
        accepted if opinion.acceptable else (),
    )


def _item(text: str) -> str:
    return whole_sentences(text, _ITEM_LENGTH)


def _listed(title: str, *items: str) -> Line:
    bullets = "".join(f"\n• {item}" for item in items if item)
    return line(Strong(title), bullets) if bullets else ()


def _provenance(opinion: Opinion, words: Words) -> Line:
    confidence = None if opinion.failed else f"CONF {opinion.confidence:.2f}"
    model = opinion.model and words("council.model", model=opinion.model)
    return dotted(model, confidence, f"{opinion.latency_ms / 1000:.1f}s")


def _ability_use(call: ToolCall, stem: str, words: Words) -> tuple[list[Part], list[File]]:
    """What the unit ran and what came out. Drafts and long texts go into files."""
    parts: list[Part] = [
        line(Strong(words("council.used" if call.ok else "council.used_badly", tool=call.tool)))
    ]
    files: list[File] = []

    def show(text: str, name: str, *, always_attach: bool = False) -> None:
        long = len(text) > _INLINE_LENGTH
        if text.strip():
            parts.append(Preformatted(text[:_INLINE_LENGTH] + "…" * long))
        if long or always_attach:
            files.append(File(name, text.encode()))
            parts.append(Small(line(words("council.see_file", name=name))))

    if call.tool == "compose_text" and call.ok:
        show(call.output, f"{stem}-draft.md", always_attach=True)
    else:
        code = call.args.get("code")
        given = code if isinstance(code, str) else json.dumps(call.args, ensure_ascii=False)
        show(given, f"{stem}-input.txt")
        show(call.output, f"{stem}-output.txt")
    return parts, files
