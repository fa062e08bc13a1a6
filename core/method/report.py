"""A check's result for a person: what was understood, then each kind of problem once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.locales import Phrase, phrase
from core.method.checking import Checked
from core.method.plan import RawPlan
from core.method.problems import FormField, Problem, Rule, quote
from core.records import Record

MAX_GROUPS = 30
"""With what was understood, and a line for each group, a report stays within 40 lines."""
_EXAMPLES = 5
_TASK_PATH = re.compile(r"tasks\[(\d+)\]")
_MANY = {
    "plan.need_failure": "plan.many_need_failure",
    "plan.need_done_when": "plan.many_need_done_when",
    "plan.need_kind": "plan.many_need_kind",
    "plan.need_pros": "plan.many_need_pros",
    "plan.need_cons": "plan.many_need_cons",
    "plan.need_expected": "plan.many_need_expected",
    "plan.not_observable": "plan.many_not_observable",
}


class Group(Record):
    """Problems of one kind, in one field of the form."""

    message: Phrase
    """Says how many there are, and how to mend them."""
    count: int
    field: FormField
    rule: Rule
    path: str
    """That of the first."""
    lines: tuple[int, ...]
    """The first few."""
    task_ids: tuple[str, ...]
    """The first few."""


class Report(Record):
    understood: tuple[Phrase, ...]
    set_aside: tuple[Phrase, ...]
    """What was kept as notes or left out. Its author should see this even if the plan is valid."""
    groups: tuple[Group, ...]
    more: Phrase | None = None
    """Counts the problems that are in no group, if there were too many kinds."""


def report_of(checked: Checked) -> Report:
    kinds: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for each in checked.problems:
        kinds[each.field, each.message.code].append(each)
    groups = [_group(problems, checked.raw) for problems in kinds.values()]
    unlisted = sum(group.count for group in groups[MAX_GROUPS:])
    return Report(
        understood=tuple(_understood(checked.raw)),
        set_aside=checked.set_aside,
        groups=tuple(groups[:MAX_GROUPS]),
        more=phrase("plan.more_problems", count=unlisted) if unlisted else None,
    )


def _understood(raw: RawPlan) -> Iterator[Phrase]:
    if raw.goal.statement:
        yield phrase("plan.read_goal", text=quote(raw.goal.statement))
    if raw.alternatives.chosen:
        yield phrase("plan.read_choice", text=quote(raw.alternatives.chosen))
    if raw.tasks:
        yield phrase(
            "plan.read_tasks",
            count=len(raw.tasks),
            done=sum(task.status == "completed" for task in raw.tasks),
            steps=sum(len(task.steps) for task in raw.tasks),
            dependencies=sum(len(task.depends_on) for task in raw.tasks),
        )
    counts = {
        "non_goals": len(raw.goal.non_goals),
        "constraints": len(raw.constraints),
        "options": len(raw.alternatives.options),
        "checks": len(raw.verification),
        "risks": len(raw.risks),
        "questions": len(raw.open_questions),
    }
    if any(counts.values()):
        yield phrase("plan.read_parts", **counts)


def _group(problems: Sequence[Problem], raw: RawPlan) -> Group:
    first, count = problems[0], len(problems)
    message = first.message
    if count > 1:
        message = phrase(_MANY.get(message.code, "plan.many"), count=count, first=message)
    paths = (_TASK_PATH.match(each.path) for each in problems)
    ids = dict.fromkeys(quote(raw.tasks[int(path[1])].id) for path in paths if path)
    return Group(
        message=message,
        count=count,
        field=first.field,
        rule=first.rule,
        path=first.path,
        lines=tuple(dict.fromkeys(each.line for each in problems if each.line))[:_EXAMPLES],
        task_ids=tuple(filter(None, ids))[:_EXAMPLES],
    )
