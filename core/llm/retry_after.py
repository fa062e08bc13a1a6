"""How long a provider asks us to wait, in a header, a field of its error, or a sentence."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

_SEARCHED_BYTES = 32_000
_SECONDS_IN = {"ms": 0.001, "mil": 0.001, "m": 60, "min": 60, "h": 3600, "hou": 3600}

_NUMBER = r"\d{1,9}(?:\.\d{1,12})?"
_UNIT = r"milliseconds?|ms|seconds?|secs?|s|minutes?|mins?|m|hours?|h"
_AMOUNT = re.compile(rf"({_NUMBER}) ?({_UNIT})(?![a-z])", re.I)
_SENTENCE = re.compile(
    rf"(?:(?:retry|again)(?: \w+)? (?:in|after)|wait(?: for)?) ((?:{_AMOUNT.pattern} ?){{1,3}})",
    re.I,
)
# Backslashes, since a gateway quotes the provider's JSON inside its own.
_FIELD = re.compile(
    rf"""retry.?(?:delay|after)(?:.?(ms)|.?seconds)?\\*"[\s\\":{{]*(?:seconds[\s\\":]*)?({_NUMBER})(ms)?""",
    re.I,
)


def retry_after(headers: Mapping[str, str], content: bytes) -> float | None:
    """The wait in seconds, if the response names one."""
    with suppress(ValueError):
        return max(0, float(headers.get("retry-after-ms", "")) / 1000)
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    text = content[:_SEARCHED_BYTES].decode(errors="replace")
    waits = []
    if field := _FIELD.search(text):
        waits.append(_seconds(field[2], field[1] or field[3] or "s"))
    if sentence := _SENTENCE.search(text):
        waits.append(sum(_seconds(*amount) for amount in _AMOUNT.findall(sentence[1])))
    return max(waits, default=None)  # Gemini's field is its sentence rounded down


def _seconds(number: str, unit: str) -> float:
    return float(number) * _SECONDS_IN.get(unit.lower()[:3], 1)
