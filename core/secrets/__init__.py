"""Masking keys, tokens and passwords before anything else sees a text.

Each rule yields spans of the unescaped text. No span holds a double quote or half of an escape, so
JSON stays valid. Every rule looks a bounded way from its cue, so the time is linear.
"""

import json
from collections.abc import Iterable, Iterator

from core.secrets.formats import known_formats
from core.secrets.names import named_values
from core.secrets.places import table_cells, values_in_place
from core.secrets.unescaped import MASK, Unescaped
from core.text.spans import Span, merged

__all__ = ["MASK", "holds_mask", "mask_secrets"]

_RULES = (known_formats, values_in_place, table_cells, named_values)
_PASSES = 4


def mask_secrets(text: str) -> str:
    """Replace each key, token and password with the mask, and leave the rest as it is."""
    for _ in range(_PASSES):  # a mask can bring the next secret within reach of a rule
        plain = Unescaped(text)
        spans = merged(span for rule in _RULES for span in rule(plain))
        if spans and _is_json(text):
            spans = list(_inside_strings(plain.text, spans))
        if not spans:
            break
        text = _masked(text, map(plain.as_written, spans))
    return text


def holds_mask(text: str) -> bool:
    return MASK in text


def _masked(text: str, spans: Iterable[Span]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _inside_strings(document: str, spans: list[Span]) -> Iterator[Span]:
    quotes = position = 0
    for start, end in spans:
        quotes += document.count('"', position, start)
        position = start
        if quotes % 2:
            yield start, end
