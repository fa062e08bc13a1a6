"""The terminal's translation of a card. No text is ever read as markup or as an escape sequence."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from bot.chat import text as spans
from bot.chat.cards import Card, Colour, Part, Preformatted, Small

_WIDEST = 100
_BULLET = "• "
_ASCII_STAND_INS = str.maketrans("▌•·×…", "|*-x.")
# What could move the cursor, start an escape sequence or reverse the text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(*cards: Card) -> None:
    """Print the cards on stdout, with an empty line between them."""
    out = console()
    for index, card in enumerate(cards):
        if index:
            out.line()
        out.print(drawn(card))


def print_json(value: object) -> None:
    """Print one object on one line of stdout."""
    text = json.dumps(value, ensure_ascii=False)
    print(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text), flush=True)


def warn(message: str) -> None:
    console(stderr=True).print(harmless(message), soft_wrap=True)


def harmless(text: str) -> str:
    return _CONTROLS.sub("", "\n".join(re.split(r"\r\n?|[\u2028\u2029]", text)))


def drawn(card: Card) -> RenderableType:
    """The card without its buttons and menus."""
    return Group(*_paragraphs(card))


def barred(card: Card, colour: Colour) -> RenderableType:
    """The card beside a coloured bar, as a block is drawn."""
    return Group(*_barred(card, colour))


@dataclass(frozen=True)
class _Paragraph:
    """Text wrapped to a readable width, with a margin before each of its lines."""

    text: Text
    indent: int = 0
    bar: Colour | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        margin = Text("▌ ", self.bar.hex) if self.bar else Text()
        margin.pad_right(self.indent)
        width = min(options.max_width, _WIDEST) - len(margin)
        for wrapped in _wrapped(self.text, console, width):
            row = Text.assemble(margin, wrapped)
            row.rstrip()
            if options.ascii_only:
                row.plain = row.plain.translate(_ASCII_STAND_INS)
            yield row


def _wrapped(text: Text, console: Console, width: int) -> Iterator[Text]:
    """An item of a list goes on under its first word, not under its bullet."""
    for line in text.split(allow_blank=True):
        bullet = _BULLET if line.plain.startswith(_BULLET) else ""
        rows = line[len(bullet) :].wrap(console, max(2, width - len(bullet)))
        for index, row in enumerate(rows):
            yield Text.assemble(" " * len(bullet) if index else bullet, row)


def _paragraphs(card: Card) -> Iterator[_Paragraph]:
    gap = _Paragraph(Text())
    yield from map(_part, (card.headline, *card.body))
    for block in card.blocks:
        yield gap
        yield from _barred(Card(block.title, block.lines), block.colour)
    if card.footer:
        if card.blocks:
            yield gap
        yield _part(Small(card.footer))


def _barred(card: Card, colour: Colour) -> Iterator[_Paragraph]:
    title, *rest = _paragraphs(card)
    title.text.stylize(colour.hex)
    return (replace(paragraph, bar=colour) for paragraph in (title, *rest))


def _part(part: Part) -> _Paragraph:
    match part:
        case Small(line):
            return _Paragraph(_text(line, "dim"))
        case Preformatted(text):
            return _Paragraph(Text(harmless(text)), indent=4)
        case _:
            return _Paragraph(_text(part))


def _text(line: spans.Line, style: str = "") -> Text:
    text = Text.assemble(*map(_span, line))
    text.stylize_before(style)
    return text


def _span(span: spans.Span) -> tuple[str, str]:
    match span:
        case spans.Time(moment):
            return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}", ""
        case spans.Strong(text):
            return harmless(text), "bold"
        case spans.Link(text, url):
            return harmless(text if text == url else f"{text} ({url})"), ""
        case spans.Code(text):
            return harmless(text), "cyan"
        case _:
            return harmless(spans.plain((span,))), ""
