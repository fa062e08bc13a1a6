"""A plan that passed its checks, and a draft that may not."""

import json
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, model_validator

from core.records import Record

WHOLE_PLAN = "*"
"""Stands for a task's id in a verification entry that covers every task."""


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


class Task(_Part):
    """One step. `assumeReasons` are the ways in which it could fail."""

    id: str
    title: str
    status: Status = Status.PENDING
    depends_on: tuple[str, ...] = ()
    assume_reasons: tuple[str, ...]
    done_when: str
    artifacts: tuple[str, ...] = ()


class Verification(_Part):
    """A check of one task, named by its id, or of the whole plan ("*")."""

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


_Item = TypeVar("_Item")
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


class RawTask(_RawPart):
    main_field = "title"
    id: _Text = ""
    title: _Text = ""
    status: _Text = Status.PENDING.value
    depends_on: _Several[_Text] = ()
    assume_reasons: _Several[_Text] = ()
    done_when: _Text = ""
    artifacts: _Several[_Text] = ()


class RawVerification(_RawPart):
    main_field = "check"
    task: Annotated[str, BeforeValidator(lambda task: _as_text(task) or WHOLE_PLAN)] = WHOLE_PLAN
    check: _Text = ""
    expected: _Text = ""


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

    @classmethod
    def of(cls, plan: "Plan | RawPlan") -> Self:
        return cls.model_validate(plan.model_dump(mode="json"))
