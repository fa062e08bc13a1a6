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
    re.compile(r"(?P<kind>[\w*]{1,16})\s[-–—]\s++(?P<text>.*)"),
    re.compile(r"(?P<text>.*)[\[(（【](?P<kind>[^\])）】]{1,12})[\])）】]"),
    re.compile(r"(?P<text>.*)\s[-–—]\s(?P<kind>[\w*]{1,16})"),
)
_AFTER_KIND = re.compile(r"(?<=[)）])[;；,，、]\s*+")
_MODALS = {
    "hard": re.compile(
        r"(?i)\b(?:must|cannot|can['’]t|shall|never|ha(?:s|ve) to)\b"
        r"|必须|不能|不得|不可|禁止|务必|必須|必ず|厳守|てはならない|なければならない"
    ),
    "soft": re.compile(
        r"(?i)\b(?:should|ideally|prefer(?:ably)?|if possible|nice to have)\b"
        r"|尽量|最好|尽可能|できれば|なるべく|望ましい|可能なら"
    ),
}
COMMAS = ",，、"


def constraints(lines: Sequence[Line]) -> Iterator[tuple[str, Value]]:
    """Yield each constraint's kind and text. A kind alone on its line heads those below it."""
    group = ""
    for item in (each for whole in plain_items(lines) for each in _marked_apart(whole)):
        kind, text = _split_constraint(item.text)
        if heading := (not text and kind) or (not kind and KINDS.meaning(text)):
            group = heading
        else:
            yield kind or group or _implied_kind(text), Value(item.line, [text])


def _marked_apart(item: Value) -> list[Value]:
    """Split `no logouts (hard), by Friday (soft)`, and put the kind of a table's row first."""
    cells = [cell for _, cell in item.line.cells]
    if kind := next(filter(KINDS.meaning, cells), None):
        others = (cell for cell in cells if cell and cell != kind and not cell.isdecimal())
        return [Value(item.line, [f"{kind}: {' — '.join(others)}"])]
    parts = _AFTER_KIND.split(item.text)
    if not labelled(item.text, KINDS) and all(_split_constraint(part)[0] for part in parts):
        return [Value(item.line, [part]) for part in parts]
    return [item]


def _implied_kind(text: str) -> str:
    kinds = [kind for kind, modal in _MODALS.items() if modal.search(text)]
    return kinds[0] if len(kinds) == 1 else ""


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
    return (as_id(name), title) if _ID_LIKE.fullmatch(name) else ("", text)


def as_id(name: str) -> str:
    return re.sub(r"[._]", "-", name.lower())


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
