"""The team's own vote on a question, and how it is counted."""

from collections import Counter
from collections.abc import Sequence

from pydantic import AwareDatetime, Field

from core.records import Record

YES, NO = "yes", "no"


class TeamVote(Record):
    answer: str
    """YES or NO, or the text of an option."""
    reason: str = ""
    by: str = ""
    """Blank in an anonymous poll."""


class Poll(Record):
    opened_by: str = ""
    closes_at: AwareDatetime
    anonymous: bool = False
    blind: bool = False
    """It began with the question, so the council's result is withheld until the close."""
    voters: int = Field(0, ge=0)
    closed_at: AwareDatetime | None = None
    votes: tuple[TeamVote, ...] = ()
    """Empty until the close."""

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def winner(self) -> str | None:
        """The answer with the most votes. None for a tie, or if nobody voted."""
        counts = Counter(vote.answer for vote in self.votes)
        leaders = [answer for answer, count in counts.items() if count == max(counts.values())]
        return leaders[0] if len(leaders) == 1 else None

    def counts(self, options: Sequence[str]) -> dict[str, int]:
        """The votes for each answer, in the order in which the answers were offered."""
        counts = Counter(vote.answer for vote in self.votes)
        return {answer: counts[answer] for answer in answers_to(options)}


def answers_to(options: Sequence[str]) -> tuple[str, ...]:
    return tuple(options) or (YES, NO)
