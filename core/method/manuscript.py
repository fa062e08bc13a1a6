"""Someone's work on a plan that is not posted yet."""

from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from typing import Self

from pydantic import AwareDatetime, Field

from core.locales import Language, Phrase
from core.method.checking import Checked, check_fields
from core.method.writing import to_markdown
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
    """The task or document that it came from, until its fields are written anew."""
    mentioned: bool = False
    """Asked for in a thread, where a public card leads to it."""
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
        return self.stage in (Stage.DRAFTING, Stage.MAPPING) and self.error is None

    @property
    def is_open(self) -> bool:
        return self.stage not in (Stage.POSTED, Stage.DISCARDED)

    def check(self) -> Checked:
        return check_fields(self.fields, self.kept_by)

    def written(self, fields: Mapping[str, str], language: Language) -> Self:
        return self.but(
            stage=Stage.WRITING, fields=dict(fields), language=language, source="", error=None
        )

    def judged(self, check: Callable[[Collection[str]], Checked]) -> tuple[Self, Checked]:
        """Check a person's submission. A criterion refused to them before is now theirs to keep."""
        kept_by = dict.fromkeys(self.refused, self.author) | self.kept_by
        checked = check(kept_by)
        refused = (each.criterion for each in checked.problems if each.criterion is not None)
        judged = self.but(
            refused=tuple(dict.fromkeys((*self.refused, *refused))),
            kept_by={each.text: kept_by[each.text] for each in checked.kept},
        )
        return judged, checked

    def as_text(self) -> str:
        """The plan as a file. One that came as a file stays as it was, faults and all."""
        return self.source or to_markdown(self.check().draft, self.language)
