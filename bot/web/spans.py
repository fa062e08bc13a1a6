"""A card's text as JSON, so that the page can show what the chat's views have worded."""

from collections.abc import Iterable

from bot.chat.cards import Part, Preformatted, Small
from bot.chat.text import Code, Line, Mention, Person, Span, Time

Spans = list[tuple[str, str]]


def spans(line: Line) -> Spans:
    return [(type(each).__name__.lower(), _text(each)) for each in line]


def lines(parts: Iterable[Part]) -> list[Spans]:
    return [spans(_line(each)) for each in parts]


def _line(part: Part) -> Line:
    if isinstance(part, Preformatted):
        return (Code(part.text),)
    return part.line if isinstance(part, Small) else part


def _text(span: Span) -> str:
    if isinstance(span, Time):
        return span.moment.isoformat()
    return span.id if isinstance(span, Person | Mention) else span.text
