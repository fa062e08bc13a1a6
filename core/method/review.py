"""A posted plan: its revisions, who signed them off, and how far the work has got."""

import re
from enum import StrEnum
from typing import Self

from pydantic import AwareDatetime, Field

from core.locales import Language, Phrase
from core.method.order import in_dependency_order
from core.method.plan import Plan, Status, Task
from core.records import Record, Scoped, new_key, now, number_of

FINISHED = (Status.COMPLETED, Status.SKIPPED)
_POSITIONAL_ID = re.compile(r"task(-\d+)+")


class WaivedCriterion(Record):
    """A criterion that the rules refused and a person stood by."""

    path: str
    text: str
    by: str


class Revision(Record):
    """Never changed once it is stored."""

    plan_key: str
    number: int
    writer: str
    created_at: AwareDatetime = Field(default_factory=now)
    plan: Plan
    waived: tuple[WaivedCriterion, ...] = Field((), alias="kept")


class SignOff(Record):
    revision: int
    person: str
    approves: bool
    reason: str = ""
    at: AwareDatetime = Field(default_factory=now)


class Progress(Record):
    status: Status
    evidence: str = ""
    by: str
    at: AwareDatetime = Field(default_factory=now)


class ReviewState(StrEnum):
    AWAITED = "awaited"
    APPROVED = "approved"
    CHANGES_REQUESTED = "changes_requested"


class PostedPlan(Scoped):
    key: str = Field(default_factory=new_key)
    seq: int
    author: str
    language: Language
    created_at: AwareDatetime = Field(default_factory=now)
    goal: str
    revision: int = 1
    review_key: str | None = None
    """The council's decision on the current revision."""
    unreviewed: Phrase | None = None
    """Why there is none."""
    sign_offs: tuple[SignOff, ...] = ()
    """Of all revisions, oldest first."""
    progress: dict[str, Progress] = {}
    """By task id, so that it survives a revision."""

    @property
    def number(self) -> str:
        return number_of(self.seq)

    @property
    def id(self) -> str:
        return f"MAGI-PLAN {self.number}"

    @property
    def current_sign_offs(self) -> list[SignOff]:
        """Each person's last word on the current revision."""
        current = (each for each in self.sign_offs if each.revision == self.revision)
        return list({each.person: each for each in current}.values())

    @property
    def review_state(self) -> ReviewState:
        """One open request for changes outweighs any number of approvals."""
        sign_offs = self.current_sign_offs
        if not sign_offs:
            return ReviewState.AWAITED
        approved = all(each.approves for each in sign_offs)
        return ReviewState.APPROVED if approved else ReviewState.CHANGES_REQUESTED

    def signed(self, sign_off: SignOff) -> Self:
        if any(each.but(at=sign_off.at) == sign_off for each in self.current_sign_offs):
            return self
        return self.but(sign_offs=(*self.sign_offs, sign_off))

    def revised(self, old: Plan, revision: Revision) -> Self:
        """Progress stays with a task's id, unless the revision itself starts the task afresh."""
        was = {task.id: task for task in old.tasks}
        reset = {task.id for task in revision.plan.tasks if _starts_afresh(task, was.get(task.id))}
        return self.but(
            revision=revision.number,
            goal=revision.plan.goal.statement,
            progress={key: value for key, value in self.progress.items() if key not in reset},
        )

    def advanced(self, task_id: str, progress: Progress) -> Self:
        return self.but(progress={**self.progress, task_id: progress})

    def with_progress(self, plan: Plan) -> Plan:
        """The plan with each task's status as the team last set it."""
        tasks = (
            task.but(status=self.progress[task.id].status) if task.id in self.progress else task
            for task in plan.tasks
        )
        return plan.but(tasks=tuple(tasks))


def _starts_afresh(task: Task, was: Task | None) -> bool:
    """An id like `task-2` was only a position, which another task may have taken since."""
    positional = _POSITIONAL_ID.fullmatch(task.id) is not None
    if was is None:
        return positional
    replaced = task.title != was.title and task.done_when != was.done_when
    return task.status != was.status or (positional and replaced)


def ready_tasks(plan: Plan) -> list[Task]:
    """The pending tasks that wait for nothing."""
    finished = {task.id for task in plan.tasks if task.status in FINISHED}
    return [
        task
        for task in in_dependency_order(plan.tasks)
        if task.status is Status.PENDING and finished.issuperset(task.depends_on)
    ]
