"""Someone's work on a plan that is not posted yet."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Self

from pydantic import AwareDatetime, Field

from core.locales import Language, Phrase, Refusal
from core.method.checking import Checked, check_fields, check_text, join_fields
from core.method.plan import RawPlan
from core.method.problems import Rule, problem
from core.method.suggestions import Part, unchanged
from core.records import Record, Scoped, now


class Stage(StrEnum):
    DRAFTING = "drafting"
    """The model is to draft a plan for the task in `source`."""
    MAPPING = "mapping"
    """The model is to map the document in `source`."""
    SUGGESTING = "suggesting"
    """The model is to propose the parts that the draft lacks."""
    FIXING = "fixing"
    """The model is to revise the plan in `fields`, by the findings in `source`."""
    WRITING = "writing"
    POSTED = "posted"
    DISCARDED = "discarded"


class Base(Record):
    """The revision that a draft revises."""

    seq: int
    revision: int


class PlanDraft(Scoped):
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
    waived_by: dict[str, str] = Field({}, alias="keptBy")
    """Refused criteria that were submitted again, and by whom."""
    idempotency_key: str = Field("", alias="delivery")
    """The submission that was judged last. Its repeat is not a person submitting again."""
    base: Base | None = None
    reviewers: tuple[str, ...] = ()
    suggestions: tuple[Part, ...] = ()
    """What the model proposed for the gaps, whether or not the author has edited it since."""
    changes: tuple[Phrase, ...] = ()
    """What the model changed in the plan that this revises."""
    remarks: tuple[Phrase, ...] = ()
    """Names what was set aside or not read on the way to the fields."""
    subject: str | None = None
    """Tells uploads of the same plan without reading them again. The first release had none."""

    @property
    def awaits_model(self) -> bool:
        return self.is_open and self.stage is not Stage.WRITING and self.error is None

    @property
    def is_open(self) -> bool:
        return self.stage not in (Stage.POSTED, Stage.DISCARDED)

    def check(self) -> Checked:
        """Never raises, so that a draft past a limit can still be opened and mended."""
        try:
            if self.source and self.stage in (Stage.WRITING, Stage.SUGGESTING):
                return check_text(self.source, self.waived_by)
            return check_fields(self.fields, self.waived_by)
        except Refusal as refusal:
            too_long = problem("tasks", Rule.TOO_LONG, refusal.reason)
            return Checked(raw=RawPlan(), problems=(too_long,), plan=None)

    def written(self, fields: Mapping[str, str], language: Language) -> Self:
        return self.but(
            stage=Stage.WRITING,
            fields=dict(fields),
            language=language,
            source="",
            error=None,
            changes=(),
        )

    def judged(self, idempotency_key: str) -> tuple[Self, Checked]:
        """Check a person's submission. A criterion refused to them before is now theirs to keep."""
        waived_by = dict.fromkeys(self.refused, self.author) | self.waived_by
        checked = self.but(waived_by=waived_by).check()
        refused = (each.criterion for each in checked.problems if each.criterion is not None)
        judged = self.but(
            idempotency_key=idempotency_key,
            subject=_subject(checked.raw),
            refused=tuple(dict.fromkeys((*self.refused, *refused))),
            waived_by={each.text: waived_by[each.text] for each in checked.waived},
        )
        return judged, checked

    def after(self, others: Iterable[Self]) -> tuple[Self, list[Self]]:
        """This upload with what carries over from other drafts, and the uploads that it supersedes.

        It may be an edited download of a draft that the model made suggestions for.
        """
        raw = self.check().raw
        same = [
            other
            for other in others
            if other.key != self.key and other.base == self.base and other.stage is Stage.WRITING
            if (other.source or other.suggestions) and other.is_about(_subject(raw))
        ]
        earlier = [other for other in same if other.source]
        refused = (*self.refused, *(criterion for each in earlier for criterion in each.refused))
        taken = (x.suggestions for x in same if x.suggestions and unchanged(x.suggestions, raw))
        return self.but(refused=refused, suggestions=self.suggestions or next(taken, ())), earlier

    def is_about(self, subject: str) -> bool:
        return subject == (_subject(self.check().raw) if self.subject is None else self.subject)

    def as_text(self) -> str:
        """The plan as a file, exactly as it was written, faults and all."""
        source = "" if self.stage is Stage.FIXING else self.source
        return source or join_fields(self.fields, self.language)


def _subject(raw: RawPlan) -> str:
    """A task list has no goal, so it goes by its first task."""
    return raw.goal.statement or next((task.title for task in raw.tasks), "")
