"""What the team did with the advice, and how that turned out."""

from datetime import date
from enum import StrEnum

from pydantic import AwareDatetime, Field

from core.locales import Phrase, phrase
from core.records import Record, now


class TurnedOut(StrEnum):
    WELL = "well"
    BADLY = "badly"
    MIXED = "mixed"

    @property
    def in_words(self) -> Phrase:
        return phrase(f"outcome.{self}")


class TeamNote(Record):
    """A later note supersedes an earlier one."""

    went_ahead: bool
    why: str
    outcome: str = ""
    """How it turned out, in the recorder's words."""
    by: str
    at: AwareDatetime = Field(default_factory=now)
    option: str | None = None
    """The option of a choice that the team took. None if it took none, or did not say which."""
    turned_out: TurnedOut | None = None
    look_back: date | None = None
    """The day on which the recorder is asked how it turned out. None once they have been asked."""

    @property
    def in_words(self) -> Phrase:
        """What the team did."""
        if self.option:
            return phrase("outcome.team_took", option=self.option)
        return phrase("vote.team_went_ahead" if self.went_ahead else "vote.team_held_back")
