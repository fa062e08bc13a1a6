"""A plan that passed its checks, and a draft that may not."""

import json
from enum import StrEnum
from operator import not_
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from core.method.dates import tidy_date
from core.records import Record

WHOLE_PLAN = "*"
"""Stands for a task's id in a verification entry that covers every task."""


_Item = TypeVar("_Item")
_IfAny = Annotated[_Item, Field(exclude_if=not_)]
"""An optional part, which is left out of the JSON while it is empty."""


class Status(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"
    SKIPPED = "skipped"


class ConstraintKind(StrEnum):
    HARD = "hard"
    SOFT = "soft"


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class _Part(Record):
    model_config = ConfigDict(extra="forbid")


class Goal(_Part):
    """The state of things once the plan is done, and what it leaves alone."""

    statement: str
    non_goals: tuple[str, ...]


class Constraint(_Part):
    text: str
    kind: ConstraintKind


class Option(_Part):
    name: str
    pros: str
    cons: str


class Alternatives(_Part):
    """The options that were compared, the name of the chosen one, and why."""

    options: tuple[Option, ...]
    chosen: str
    reason: str


class Step(_Part):
    title: str
    done: bool = False


class Task(_Part):
    """One piece of work. `assumeReasons` are the ways in which it could fail."""

    id: str
    title: str
    status: Status = Status.PENDING
    depends_on: tuple[str, ...] = ()
    assume_reasons: tuple[str, ...]
    done_when: str
    artifacts: tuple[str, ...] = ()
    owner: _IfAny[str] = ""
    due: _IfAny[str] = ""
    details: _IfAny[str] = ""
    steps: _IfAny[tuple[Step, ...]] = ()


class Verification(_Part):
    """A check of one task ("copy"), of several ("copy, switch") or of the whole plan ("*")."""

    task: str
    check: str
    expected: str


class Plan(_Part):
    """A structured plan. `magi plan check` applies the rules on content as well as this shape."""

    goal: Goal
    constraints: tuple[Constraint, ...]
    alternatives: Alternatives
    tasks: tuple[Task, ...]
    verification: tuple[Verification, ...]
    reversible: bool
    confidence: Confidence
    background: _IfAny[str] = ""
    rollback: _IfAny[str] = ""
    risks: _IfAny[tuple[str, ...]] = ()
    open_questions: _IfAny[tuple[str, ...]] = ()
    notes: _IfAny[str] = ""


EXTRAS = frozenset(
    field.alias or name
    for part in (Plan, Task)
    for name, field in part.model_fields.items()
    if field.exclude_if
)
"""The JSON names of the optional parts, which a model writes only where it is asked to."""


def plan_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Plan.model_json_schema()}


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_list(value: object) -> object:
    if value is None or value == "":
        return ()
    return value if isinstance(value, list | tuple) else (value,)


def _as_flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


_Text = Annotated[str, BeforeValidator(_as_text)]
_Several = Annotated[tuple[_Item, ...], BeforeValidator(_as_list)]


class _RawPart(Record):
    """Accepts any JSON, keeping what it can of a mistyped value so that its author can mend it."""

    main_field: ClassVar[str]
    """Receives a value that should have been an object."""

    @model_validator(mode="before")
    @classmethod
    def _as_object(cls, value: object) -> object:
        return value if isinstance(value, dict | cls) else {cls.main_field: value}


class RawGoal(_RawPart):
    main_field = "statement"
    statement: _Text = ""
    non_goals: _Several[_Text] = ()


class RawConstraint(_RawPart):
    main_field = "text"
    text: _Text = ""
    kind: _Text = ""


class RawOption(_RawPart):
    main_field = "name"
    name: _Text = ""
    pros: _Text = ""
    cons: _Text = ""


class RawAlternatives(_RawPart):
    main_field = "options"
    options: _Several[RawOption] = ()
    chosen: _Text = ""
    reason: _Text = ""


class RawStep(_RawPart):
    main_field = "title"
    title: _Text = ""
    done: Annotated[bool, BeforeValidator(lambda done: done is True)] = False


class RawTask(_RawPart):
    main_field = "title"
    id: _Text = ""
    title: _Text = ""
    status: _Text = Status.PENDING.value
    depends_on: _Several[_Text] = ()
    assume_reasons: _Several[_Text] = ()
    done_when: _Text = ""
    artifacts: _Several[_Text] = ()
    owner: _IfAny[_Text] = ""
    due: _IfAny[Annotated[_Text, AfterValidator(tidy_date)]] = ""
    details: _IfAny[_Text] = ""
    steps: _IfAny[_Several[RawStep]] = ()


class RawVerification(_RawPart):
    main_field = "check"
    task: Annotated[str, BeforeValidator(lambda task: _as_text(task) or WHOLE_PLAN)] = WHOLE_PLAN
    check: _Text = ""
    expected: _Text = ""

    @property
    def tasks(self) -> list[str]:
        return self.task.split(", ")


class RawPlan(_RawPart):
    """A plan as it was written. A missing part is empty, and `reversible` is then None."""

    main_field = "goal"
    goal: RawGoal = RawGoal()
    constraints: _Several[RawConstraint] = ()
    alternatives: RawAlternatives = RawAlternatives()
    tasks: _Several[RawTask] = ()
    verification: _Several[RawVerification] = ()
    reversible: Annotated[bool | None, BeforeValidator(_as_flag)] = None
    confidence: _Text = ""
    background: _IfAny[_Text] = ""
    rollback: _IfAny[_Text] = ""
    risks: _IfAny[_Several[_Text]] = ()
    open_questions: _IfAny[_Several[_Text]] = ()
    notes: _IfAny[_Text] = ""

    @classmethod
    def of(cls, plan: "Plan | RawPlan") -> Self:
        return cls.model_validate(plan.model_dump(mode="json"))
