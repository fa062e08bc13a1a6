"""Someone's work on a plan that is not posted yet."""

from enum import StrEnum

from pydantic import AwareDatetime, Field

from core.locales import Language, Phrase
from core.method.checking import Checked, check_fields
from core.records import Record, Scoped, now


class Stage(StrEnum):
    DRAFTING = "drafting"
    """The model is to draft a plan for the task in `source`."""
    MAPPING = "mapping"
    """The model is to map the document in `source`."""
    WRITING = "writing"
    POSTED = "posted"
    DISCARDED = "discarded"


class Base(Record):
    """The revision that a manuscript revises."""

    seq: int
    revision: int


class Manuscript(Scoped):
    key: str
    author: str
    language: Language
    updated_at: AwareDatetime = Field(default_factory=now)
    stage: Stage = Stage.WRITING
    source: str = ""
    fields: dict[str, str] = {}
    """The form's five fields, exactly as they were typed."""
    guesses: tuple[str, ...] = ()
    error: Phrase | None = None
    """Why the model wrote nothing."""
    refused: tuple[str, ...] = ()
    """Criteria that the author has been told are not observable."""
    kept_by: dict[str, str] = {}
    """Refused criteria that were submitted again, and by whom."""
    base: Base | None = None

    @property
    def awaits_model(self) -> bool:
        return self.stage in (Stage.DRAFTING, Stage.MAPPING)

    def check(self) -> Checked:
        return check_fields(self.fields, self.kept_by)
