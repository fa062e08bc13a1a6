"""Past decisions taken together: a page of them, and those that are to be cleared."""

from dataclasses import dataclass
from datetime import date

from core.council.decision import Decision
from core.council.team_notes import TurnedOut
from core.council.units import Verdict
from core.records import Record

SEARCH_LIMIT = 200


class Filters(Record):
    """A record passes if it meets all that are set."""

    words: str = ""
    verdict: Verdict | None = None
    label: str = ""
    asker: str = ""
    since: date | None = None
    until: date | None = None
    """Both days are included, and are days in UTC."""
    outcome: TurnedOut | None = None

    @property
    def can_match_plans(self) -> bool:
        return not (self.verdict or self.label or self.outcome)


NO_FILTERS = Filters()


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
