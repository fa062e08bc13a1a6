"""A text file as messages, for where Slack refuses uploads."""

from bot.chat.cards import Card, File, Preformatted
from bot.chat.text import Code, line

_PART = 3500
"""Characters. Even at two UTF-16 units each, they fit a message."""
_MOST_PARTS = 10


def as_cards(file: File) -> list[Card]:
    """All of the file, or nothing if it is not text or is too long."""
    try:
        rest = file.content.decode()
    except UnicodeDecodeError:
        return []
    parts: list[str] = []
    while rest and len(parts) < _MOST_PARTS:
        end = len(rest) if len(rest) <= _PART else rest.rfind("\n", 0, _PART) + 1 or _PART
        parts.append(rest[:end].removesuffix("\n"))
        rest = rest[end:]
    if rest:
        return []
    return [
        Card(line(Code(file.name), f" {number}/{len(parts)}"), (Preformatted(part),))
        for number, part in enumerate(parts, 1)
    ]
