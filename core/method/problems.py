"""What can be wrong with a plan, and where."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Literal, get_args

from core.locales import Phrase, phrase
from core.records import Record

FormField = Literal["goal", "constraints", "options", "tasks", "verification"]
FORM_FIELDS: tuple[FormField, ...] = get_args(FormField)


class Rule(StrEnum):
    # Reading
    UNREADABLE = "unreadable"
    UNPLACED = "unplaced"
    REPEATED = "repeated"
    UNCLEAR_CHOICE = "unclear_choice"
    TOO_MANY_PROBLEMS = "too_many_problems"
    # Shape
    MISSING = "missing"
    EXTRA = "extra"
    TYPE = "type"
    ENUM = "enum"
    # Content
    BLANK = "blank"
    TOO_LONG = "too_long"
    TOO_FEW = "too_few"
    DUPLICATE = "duplicate"
    BAD_ID = "bad_id"
    UNKNOWN_OPTION = "unknown_option"
    UNKNOWN_TASK = "unknown_task"
    SELF_DEPENDENCY = "self_dependency"
    CYCLE = "cycle"
    UNCOVERED = "uncovered"
    NOT_OBSERVABLE = "not_observable"
    UNCLEAR_DATE = "unclear_date"


class Problem(Record):
    path: str
    """Such as `tasks[1].doneWhen`; empty for the plan as a whole."""
    rule: Rule
    message: Phrase
    """Says how to mend it."""
    field: FormField
    line: int | None = None
    """Counted from 1, in the file or in the form's field."""
    criterion: str | None = None
    """The text of a refused criterion, which a person may choose to keep."""


_FIELD_OF_KEY: dict[str, FormField] = {
    "constraints": "constraints",
    "alternatives": "options",
    "tasks": "tasks",
    "verification": "verification",
    "reversible": "verification",
    "confidence": "verification",
    **dict.fromkeys(("rollback", "risks", "openQuestions", "notes"), "verification"),
}

_REQUESTS = {
    "goal": "plan.need_goal",
    "statement": "plan.need_goal",
    "nonGoals": "plan.need_non_goal",
    "constraints": "plan.need_constraint",
    "text": "plan.need_constraint_text",
    "kind": "plan.need_kind",
    "alternatives": "plan.need_options",
    "options": "plan.need_options",
    "name": "plan.need_option_name",
    "pros": "plan.need_pros",
    "cons": "plan.need_cons",
    "chosen": "plan.need_choice",
    "reason": "plan.need_reason",
    "tasks": "plan.need_tasks",
    "id": "plan.need_id",
    "title": "plan.need_title",
    "status": "plan.need_status",
    "assumeReasons": "plan.need_failure",
    "doneWhen": "plan.need_done_when",
    "verification": "plan.need_verification",
    "task": "plan.need_verified_task",
    "check": "plan.need_check",
    "expected": "plan.need_expected",
    "reversible": "plan.need_reversible",
    "confidence": "plan.need_confidence",
}
_QUOTE_LIMIT = 80
_STEP = re.compile(r"[.\[]")


def problem(path: str, rule: Rule, message: Phrase) -> Problem:
    return Problem(path=path, rule=rule, message=message, field=field_of(path))


def field_of(path: str) -> FormField:
    return _FIELD_OF_KEY.get(_STEP.split(path, maxsplit=1)[0], "goal")


def gap(path: str, rule: Rule) -> Problem:
    """Ask for the part that belongs at this path."""
    return problem(path, rule, phrase(_REQUESTS.get(path.rpartition(".")[2], "plan.need_text")))


def quote(text: str) -> str:
    """Enough of a text to recognise it in a message."""
    text = " ".join(text.split())
    return text if len(text) <= _QUOTE_LIMIT else text[: _QUOTE_LIMIT - 1] + "…"


def child(path: str, step: str | int) -> str:
    if isinstance(step, int):
        return f"{path}[{step}]"
    return f"{path}.{quote(step)}" if path else quote(step)


def outwards(path: str) -> Iterator[str]:
    """Yield `tasks[1].id`, then `tasks[1]`, `tasks` and the empty path."""
    yield path
    for step in reversed(list(_STEP.finditer(path))):
        yield path[: step.start()]
    yield ""
