"""Text as spans, so that each adapter escapes once and nothing else holds markup."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Text:
    """Shown exactly as it is; it may hold line breaks."""

    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Person:
    """Someone's name, which never notifies them."""

    id: str


@dataclass(frozen=True)
class Mention:
    """Someone's name, which notifies them and nobody else. Put it in a new message's headline."""

    id: str


@dataclass(frozen=True)
class Link:
    """One of our own addresses, never a user's or a model's. It is not unfurled."""

    text: str
    url: str


@dataclass(frozen=True)
class Time:
    """A moment, in the reader's own time zone."""

    moment: datetime


Span = Text | Strong | Code | Person | Mention | Link | Time
Line = tuple[Span, ...]


def line(*parts: str | Span | Line) -> Line:
    """Join strings, spans and other lines into one line."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, tuple):
            spans.extend(part)
        elif part:
            spans.append(Text(part) if isinstance(part, str) else part)
    return tuple(spans)


def plain(spans: Line) -> str:
    """The line without any styling, for notifications and files."""
    return "".join(_plain(span) for span in spans)


def _plain(span: Span) -> str:
    match span:
        case Person(id) | Mention(id):
            return id
        case Time(moment):
            return f"{moment:%Y-%m-%d %H:%M} UTC"
        case _:
            return span.text
