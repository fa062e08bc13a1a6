"""The clerk's summing-up, which comes after the verdict."""

from enum import StrEnum

from core.locales import Phrase
from core.records import Record


class AdviceState(StrEnum):
    NONE = "none"
    """No summing-up was asked for."""
    AWAITED = "awaited"
    STORED = "stored"
    FELL_BACK = "fell_back"


class SummingUp(Record):
    """What came of asking the clerk to sum up."""

    text: str | None = None
    error: Phrase | None = None
    tokens: int = 0
