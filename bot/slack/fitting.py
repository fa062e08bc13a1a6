"""Shortening text to Slack's limits, which are counted here in UTF-16 units."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.chat.cards import Block, Card, Part, Preformatted, Small
from bot.chat.forms import clip, utf16_length
from bot.chat.text import Line, Link, Mention, Person, Span, Time

_TIME_LENGTH = 20


def lines_of(card: Card) -> Iterator[Line]:
    """Every line of the card. Preformatted text has none."""
    yield card.headline
    for part in card.body:
        if not isinstance(part, Preformatted):
            yield part.line if isinstance(part, Small) else part
    for block in card.blocks:
        yield block.title
        yield from block.lines
    yield card.footer


def map_spans(card: Card, change: Callable[[Span], Span]) -> Card:
    def line(spans: Line) -> Line:
        return tuple(map(change, spans))

    def part(old: Part) -> Part:
        if isinstance(old, Preformatted):
            return old
        return Small(line(old.line)) if isinstance(old, Small) else line(old)

    return replace(
        card,
        headline=line(card.headline),
        body=tuple(map(part, card.body)),
        blocks=tuple(
            Block(block.colour, line(block.title), tuple(map(line, block.lines)))
            for block in card.blocks
        ),
        footer=line(card.footer),
    )


def fitted(card: Card, budget: int) -> Card:
    """Shorten the longest texts, all to one length, until the card is within the budget."""
    lines = list(lines_of(card))
    spans = [span for line in lines for span in line]
    texts = [span.text for span in spans if not isinstance(span, Person | Mention | Time)]
    budget -= min(sum(len(span.url) for span in spans if isinstance(span, Link)), budget // 2)
    budget -= len(lines) + _TIME_LENGTH * (len(spans) - len(texts))
    texts += [part.text for part in card.body if isinstance(part, Preformatted)]
    cap = _fair_share(sorted(map(utf16_length, texts)), budget)
    if cap is None:
        return card

    def shorten(span: Span) -> Span:
        return (
            span
            if isinstance(span, Person | Mention | Time)
            else replace(span, text=clip(span.text, cap))
        )

    body = (
        Preformatted(clip(p.text, cap)) if isinstance(p, Preformatted) else p for p in card.body
    )
    return map_spans(replace(card, body=tuple(body)), shorten)


def _fair_share(ascending: list[int], budget: int) -> int | None:
    """The length to which the longest must shrink, if any must."""
    for index, length in enumerate(ascending):
        share = budget // (len(ascending) - index)
        if length > share:
            return max(share, 1)
        budget -= length
    return None
