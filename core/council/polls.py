"""The team's own vote on a question, and how it is counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from pydantic import AwareDatetime, Field

from core.council.durations import duration_in
from core.locales import Refusal, phrase
from core.records import Record, now

YES, NO = "yes", "no"
REASON_LIMIT = 500

_SHORTEST, _LONGEST = timedelta(seconds=1), timedelta(days=30)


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


@dataclass(frozen=True)
class PollTerms:
    lasts: timedelta = timedelta(days=1)
    anonymous: bool = False

    @classmethod
    def typed(cls, until: str, *, anonymous: bool) -> Self:
        """Raises Refusal. A blank `until` is the usual length."""
        if not until.strip():
            return cls(anonymous=anonymous)
        lasts = duration_in(until)
        if lasts is None or not _SHORTEST <= lasts <= _LONGEST:
            raise Refusal(phrase("poll.bad_length", text=until[:40], days=_LONGEST.days))
        return cls(lasts, anonymous)

    def opened(self, by: str, *, blind: bool) -> Poll:
        closes_at = now() + self.lasts
        return Poll(opened_by=by, closes_at=closes_at, anonymous=self.anonymous, blind=blind)


def answers_to(options: Sequence[str]) -> tuple[str, ...]:
    return tuple(options) or (YES, NO)
