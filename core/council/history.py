"""Past decisions taken together: a page of them, and those that are to be cleared."""

from dataclasses import dataclass

from core.council.decision import Decision
from core.records import Record

SEARCH_LIMIT = 200


@dataclass(frozen=True)
class Page:
    decisions: list[Decision]
    """Newest first."""
    has_newer: bool
    has_older: bool


class Clearing(Record):
    """Exactly the decisions that someone was asked about."""

    count: int
    last_seq: int
    spared: tuple[int, ...]
    """The numbers of votes whose work was unfinished. Deleting them would freeze their cards."""
    reviews: tuple[int, ...] = ()
    """The numbers of the reviews of plans, which stay as long as their plans do."""
