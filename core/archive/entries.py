"""The lines of an export.

A decision's line is the JSON that `magi show --json` prints. Every other line names its kind in
`record`. A closing line counts the others, and each of those says in `exportFormat` that one will
follow: that is how an export that was cut short differs from one of the first release.
"""

import json
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from core.council.active_personas import PersonaVersion
from core.council.decision import Decision
from core.council.personas import EDITABLE
from core.council.polls import TeamVote
from core.council.report import exported_json
from core.ledger.counters import Series
from core.ledger.preferences import Preferences
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan, Revision
from core.records import HIGHEST_NUMBER, Record, Scoped

FORMAT_FIELD = "exportFormat"
FORMAT = 2
END = "end"

Number = Annotated[int, Field(ge=1, le=HIGHEST_NUMBER)]

# JSON allows these inside a string, but many readers take them for the end of a line.
_LINE_BREAKS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


ColumnText = Annotated[str, AfterValidator(_without_nul)]
"""Stored as it is, and not inside JSON. PostgreSQL takes no NUL there."""


class PlanEntry(PostedPlan):
    seq: Number
    revisions: tuple[Revision, ...]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        found = [(each.plan_key, each.number) for each in self.revisions]
        wanted = [(self.key, number) for number in range(1, len(found) + 1)]
        if not found or found != wanted or len(found) != self.revision:
            raise ValueError(f"the plan needs its revisions 1 to {self.revision}, in order")
        return self

    @property
    def posted(self) -> PostedPlan:
        return PostedPlan(**{name: getattr(self, name) for name in PostedPlan.model_fields})


class PersonaEntry(PersonaVersion):
    number: Number

    @field_validator("name")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in EDITABLE:
            raise ValueError(f"must be one of {', '.join(EDITABLE)}")
        return name


class PreferenceEntry(Scoped):
    name: ColumnText
    value: ColumnText

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        Preferences.model_validate({self.name: self.value})
        return self


class CounterEntry(Record):
    """The last number given out, where no record shows it any more."""

    series: Series
    platform: str
    workspace: str
    value: Number


class PollEntry(Scoped):
    """What an open poll keeps outside its decision."""

    key: str
    """The decision's."""
    votes: tuple[TeamVote, ...] = ()
    voters: tuple[ColumnText, ...] = ()
    """Hashes of those who have voted, in an order of their own, so that nobody votes twice."""
    council: Decision | None = None
    """The decision with the council's result, where that is withheld."""

    @model_validator(mode="after")
    def _is_its_own(self) -> Self:
        if self.council and self.council.key != self.key:
            raise ValueError("council: it has the key of another decision")
        return self


Entry = Decision | PollEntry | PlanEntry | PlanDraft | PersonaEntry | PreferenceEntry | CounterEntry

KINDS: dict[str, type[Entry]] = {
    "poll": PollEntry,
    "plan": PlanEntry,
    "manuscript": PlanDraft,
    "persona": PersonaEntry,
    "preference": PreferenceEntry,
    "counter": CounterEntry,
}
_NAMES = {kind: name for name, kind in KINDS.items()}


def json_line(entry: Entry) -> str:
    fields: dict[str, Any]
    if isinstance(entry, Decision):
        fields = exported_json(entry)
    else:
        fields = {"record": _NAMES[type(entry)], **entry.model_dump(mode="json")}
    text = json.dumps(fields | {FORMAT_FIELD: FORMAT}, ensure_ascii=False)
    for character, escape in _LINE_BREAKS.items():
        text = text.replace(character, escape)
    return text + "\n"


def closing_line(count: int) -> str:
    """What must follow `count` lines from `json_line`. An empty export stays empty."""
    return json.dumps({"record": END, "lines": count}) + "\n" if count else ""
