"""A card's text laid out as content and embeds, within Discord's limits.

The headline is always content, which notifications show and which needs no permission. The body
follows it there if it fits, else in embeds without a colour. Each block is one coloured embed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar

from discord import Embed

from bot.chat.cards import Block, Card, Colour, Part, Preformatted, Small
from bot.chat.forms import clip, utf16_length
from bot.chat.text import Line, Link, Mention, Person, Span, Text, Time, plain
from bot.discord import limits
from bot.discord.marks import MARK_LENGTH
from bot.discord.markup import rows_of

T = TypeVar("T")

_CONTENT = limits.CONTENT - MARK_LENGTH


@dataclass(frozen=True)
class Layout:
    content: str
    embeds: list[Embed]

    @property
    def fits(self) -> bool:
        descriptions = [utf16_length(embed.description or "") for embed in self.embeds]
        titles = [utf16_length(embed.title or "") for embed in self.embeds]
        footers = [utf16_length(embed.footer.text or "") for embed in self.embeds]
        return (
            utf16_length(self.content) <= _CONTENT
            and len(self.embeds) <= limits.EMBEDS
            and max(descriptions, default=0) <= limits.EMBED_DESCRIPTION
            and max(footers, default=0) <= limits.EMBED_FOOTER
            and sum(descriptions + titles + footers) <= limits.ALL_EMBEDS
        )


def lay_out(card: Card) -> Layout:
    """Show the whole card if possible, else with its longest texts and lists cut as is needed."""
    best = _arrange(_cut(card, limits.ALL_EMBEDS))
    if best.fits:
        return best
    best, fitting, too_long = _arrange(_cut(card, 1)), 1, limits.ALL_EMBEDS
    while too_long - fitting > 1:
        size = (fitting + too_long) // 2
        if (layout := _arrange(_cut(card, size))).fits:
            best, fitting = layout, size
        else:
            too_long = size
    return best


def _arrange(card: Card) -> Layout:
    headline = _join(rows_of(card.headline)) or limits.ELLIPSIS
    body = _rows(card.body)
    if not card.blocks:
        whole = Layout(_join([headline, *body, *rows_of(Small(card.footer))]), [])
        if whole.fits:
            return whole
    room = _count_within(body, _CONTENT - utf16_length(headline) - 1)
    # A body reads best in one piece. It is split only when the embeds alone cannot hold it.
    if room < len(body):
        below = Layout(headline, _embeds(body, card))
        if below.fits:
            return below
    return Layout(_join([headline, *body[:room]]), _embeds(body[room:], card))


def _embeds(body: list[str], card: Card) -> list[Embed]:
    above = _uncoloured(body)
    room = limits.EMBEDS - len(above)
    if len(card.blocks) + bool(card.footer) > room:
        room = max(room - 2, 0)
    surplus = [line for block in card.blocks[room:] for line in (block.title, *block.lines)]
    embeds = [*above, *map(_block, card.blocks[:room]), *_uncoloured(_rows(surplus))]
    if not embeds or _needs_markup(card.footer):
        return embeds + _uncoloured(rows_of(card.footer))
    # In an embed of its own, the footer would look like one more block.
    if footer := plain(card.footer).strip():
        embeds[-1].set_footer(text=footer)
    return embeds


def _block(block: Block) -> Embed:
    title, rows = _join(rows_of(block.title)), _rows(block.lines)
    if _needs_markup(block.title) or utf16_length(title) > limits.EMBED_TITLE:
        title, rows = "", [title, *rows]
    description = _join(rows) or (None if title else limits.ELLIPSIS)
    return Embed(colour=block.colour.value, title=title or None, description=description)


def _needs_markup(spans: Line) -> bool:
    """An embed's title and footer would show a mention, a link or a time as its raw code."""
    return any(isinstance(span, Person | Mention | Link | Time) for span in spans)


def _uncoloured(rows: list[str]) -> list[Embed]:
    embeds = []
    while rows:
        count = max(_count_within(rows, limits.EMBED_DESCRIPTION), 1)
        if description := _join(rows[:count]):
            embeds.append(Embed(description=description))
        rows = rows[count:]
    return embeds


def _rows(parts: Iterable[Part]) -> list[str]:
    return [row for part in parts for row in rows_of(part)]


def _join(rows: Iterable[str]) -> str:
    return "\n".join(rows).strip()


def _count_within(rows: list[str], limit: int) -> int:
    """How many of the first rows fit in `limit` when joined."""
    return sum(end <= limit + 1 for end in accumulate(utf16_length(row) + 1 for row in rows))


def _cut(card: Card, size: int) -> Card:
    """The card with no text and no list longer than `size`. Cutting comes before escaping."""
    more = (Text(limits.ELLIPSIS),)

    def first(items: Sequence[T], cut: Callable[[T], T], rest: T) -> tuple[T, ...]:
        return (*map(cut, items[:size]), *([rest] if len(items) > size else []))

    def cut_span(span: Span) -> Span:
        if isinstance(span, Person | Mention | Time):
            return span
        return replace(span, text=clip(span.text, size))

    def cut_line(spans: Line) -> Line:
        return first(spans, cut_span, *more)

    def cut_part(part: Part) -> Part:
        if isinstance(part, Preformatted):
            return Preformatted(clip(part.text, size))
        return Small(cut_line(part.line)) if isinstance(part, Small) else cut_line(part)

    def cut_block(block: Block) -> Block:
        return Block(block.colour, cut_line(block.title), first(block.lines, cut_line, more))

    return Card(
        headline=cut_line(card.headline),
        body=first(card.body, cut_part, more),
        blocks=first(card.blocks, cut_block, Block(Colour.GREY, more)),
        footer=cut_line(card.footer),
    )
