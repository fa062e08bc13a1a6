"""The first line of an entry: a constraint, an option or a task."""

import re
from collections.abc import Iterator, Sequence

from core.method.notation.entries import Value, plain_items
from core.method.notation.lines import Line, labelled, split_at_colon, unescape, without_bold
from core.method.notation.words import KINDS, NOTHING

_DASH = re.compile(r"\s[-–—]\s")
_ID_LIKE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*+")
_NOT_A_NAME = re.compile(r"[^:：]*+(?::[/\\]|(?<=\d):\d)|[^:：`]*+`[^:：`]*+[:：]")
_KIND_BESIDE_TEXT = (
    re.compile(r"[\[(（【](?P<kind>[^\])）】]{1,12})[\])）】]\s*+(?P<text>.*)"),
    re.compile(r"(?P<kind>\w{1,12})\s[-–—]\s++(?P<text>.*)"),
    re.compile(r"(?P<text>.*)[\[(（【](?P<kind>[^\])）】]{1,12})[\])）】]"),
)
COMMAS = ",，、"


def constraints(lines: Sequence[Line]) -> Iterator[tuple[str, Value]]:
    """Yield each constraint's kind and text. A kind alone on its line heads those below it."""
    group = ""
    for item in plain_items(lines):
        kind, text = _split_constraint(item.text)
        if heading := (not text and kind) or (not kind and KINDS.meaning(text)):
            group = heading
        else:
            yield kind or group, Value(item.line, [text])


def _split_constraint(text: str) -> tuple[str, str]:
    """Split `hard: text`, `[hard] text` or `text (hard)`. The kind is empty where none is given."""
    if found := labelled(text, KINDS):
        return found[0], unescape(found[1])
    for pattern in _KIND_BESIDE_TEXT:
        parts = pattern.fullmatch(text)
        if parts and (kind := KINDS.meaning(parts["kind"])):
            return kind, unescape(parts["text"].strip())
    return "", unescape(text)


def option_name(text: str) -> str:
    return unescape(without_bold(without_bold(text).rstrip(":：").rstrip()).rstrip(":："))


def split_task(text: str) -> tuple[str, str]:
    """Split `id: title` or `id - title`. The id is empty where the line is all title."""
    text = without_bold(text)
    name, title = split_at_dash(text, only_id=True) or split_name(text)
    name = name.strip("*`")
    if _ID_LIKE.fullmatch(name):
        return name.lower(), unescape(title)
    return "", unescape(text)


def split_artifacts(text: str) -> list[str]:
    return [] if NOTHING.meaning(text) == "none" else list(map(unescape, split_commas(text)))


def split_commas(text: str) -> list[str]:
    return [item for piece in re.split(f"[{COMMAS}]", text) if (item := piece.strip())]


def split_name(text: str) -> tuple[str, str]:
    """The colon of a link, a path, a time or a command does not end a name."""
    return (None if _NOT_A_NAME.match(text) else split_at_colon(text)) or ("", text)


def split_at_dash(text: str, *, only_id: bool = False) -> tuple[str, str] | None:
    """Prose has dashes too, so only a word in lowercase passes for an id before one."""
    name, *rest = _DASH.split(text, maxsplit=1)
    name = name.strip()
    is_id = name.islower() and _ID_LIKE.fullmatch(name.strip("*`"))
    return (name, rest[0].strip()) if rest and (is_id or not only_id) else None
