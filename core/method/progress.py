"""How far the work on a plan's tasks has got."""

import re

from pydantic import AwareDatetime, Field

from core.method.order import in_dependency_order
from core.method.plan import Plan, Status, Task
from core.records import Record, now

FINISHED = (Status.COMPLETED, Status.SKIPPED)
_POSITIONAL_ID = re.compile(r"task(-\d+)+")


class Progress(Record):
    status: Status
    evidence: str = ""
    by: str
    at: AwareDatetime = Field(default_factory=now)


def ready_tasks(plan: Plan) -> list[Task]:
    """The pending tasks that wait for nothing."""
    finished = {task.id for task in plan.tasks if task.status in FINISHED}
    return [
        task
        for task in in_dependency_order(plan.tasks)
        if task.status is Status.PENDING and finished.issuperset(task.depends_on)
    ]


def is_another_task(task: Task, was: Task | None) -> bool:
    """An id like `task-2` was only a position, which another task may have taken since."""
    replaced = was is None or (task.title != was.title and task.done_when != was.done_when)
    return replaced and _POSITIONAL_ID.fullmatch(task.id) is not None
