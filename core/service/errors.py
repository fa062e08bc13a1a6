"""Why a use case refuses. A Refusal of no other type means that the request is invalid."""

from core.ledger.database import STORAGE_ERRORS, Duplicate
from core.locales import Phrase, Refusal

__all__ = [
    "STORAGE_ERRORS",
    "Conflict",
    "Duplicate",
    "Forbidden",
    "NotFound",
    "OverLimit",
    "Unauthenticated",
]


class Unauthenticated(Refusal):
    """The token is missing, wrong or revoked."""


class Forbidden(Refusal):
    """The caller may not do this."""


class NotFound(Refusal):
    """There is no such record in the caller's channel."""


class Conflict(Refusal):
    """The record is not, or no longer, in the state that the request needs."""


class OverLimit(Refusal):
    """A quota is spent."""

    def __init__(self, reason: Phrase, minutes_left: int) -> None:
        super().__init__(reason)
        self.minutes_left = minutes_left
