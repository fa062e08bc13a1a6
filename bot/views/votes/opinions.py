"""One unit's full reasons, as its reply in a thread."""

import json
from dataclasses import dataclass

from bot.chat.cards import Card, File, Part, Preformatted, Small
from bot.chat.text import Line, Strong, line
from bot.views.votes import council
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted
from core.council.decision import Decision
from core.council.opinion import Opinion, ToolCall

_INLINE_LENGTH = 500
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
        body=(*reasons(opinion, words), *(part for parts, _ in uses for part in parts)),
        footer=provenance(opinion, words),
    )
    return ThreadReply(card, tuple(file for _, files in uses for file in files))


def working(opinion: Opinion, words: Words) -> tuple[Line, ...]:
    """All that a hosted unit wrote, unshortened."""
    lines = (
        line(Strong(words("advice.analysis")), "\n", opinion.analysis),
        _listed(words("advice.findings"), *opinion.findings),
        _listed(words("advice.steps"), *opinion.steps),
    )
    return tuple(filter(None, lines))


def reasons(opinion: Opinion, words: Words) -> tuple[Line, ...]:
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


def provenance(opinion: Opinion, words: Words) -> Line:
    confidence = f"CONF {opinion.confidence:.2f}" if opinion.has_confidence else None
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
