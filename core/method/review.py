"""A posted plan: its revisions, who signed them off, and how far the work has got."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from pydantic import AwareDatetime, Field

from core.locales import Language, Phrase
from core.method.plan import Plan
from core.method.progress import FINISHED, Progress, is_another_task
from core.method.sign_off import Act, ApprovalRules, SignOff
from core.records import Record, Scoped, new_key, now, number_of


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
    via: str = ""
    """The name of the token that sent it, whose owner is the writer."""
    created_at: AwareDatetime = Field(default_factory=now)
    plan: Plan
    waived: tuple[WaivedCriterion, ...] = Field((), alias="kept")
    suggested: int = 0
    """How many parts the model proposed."""
    accepted: int = 0
    """How many of those the writer left unchanged."""


class ReviewState(StrEnum):
    AWAITING = "awaiting"
    APPROVED = "approved"
    CHANGES_REQUESTED = "changes_requested"
    DONE = "done"
    WITHDRAWN = "withdrawn"


class PostedPlan(Scoped):
    key: str = Field(default_factory=new_key)
    seq: int
    author: str
    language: Language
    created_at: AwareDatetime = Field(default_factory=now)
    goal: str
    revision: int = 1
    writers: tuple[str, ...] = ()
    """Of each revision, oldest first."""
    review_key: str | None = None
    """The council's decision on the current revision."""
    unreviewed: Phrase | None = None
    """Why there is none."""
    critical: bool = False
    irreversible_words: tuple[str, ...] = ()
    """What makes a plan critical although it calls itself reversible."""
    rules: ApprovalRules = ApprovalRules()
    """The channel's. A change of them does not reach a revision that is signed off."""
    reviewers: tuple[str, ...] = ()
    sign_offs: tuple[SignOff, ...] = ()
    """Of all revisions, oldest first."""
    objections_from: int | None = None
    """The oldest revision whose objections can still stand, if that is not the current one.

    In the first release a revision ended every objection, and those stay ended.
    """
    withdrawn: Act | None = None
    progress: dict[str, Progress] = {}
    """By task id, so that it survives a revision."""
    owners: dict[str, tuple[str, ...]] = {}
    """The people who were picked for a task, by its id."""
    tasks_finished: bool = False

    @property
    def number(self) -> str:
        return number_of(self.seq)

    @property
    def id(self) -> str:
        return f"MAGI-PLAN {self.number}"

    @property
    def state(self) -> ReviewState:
        """Only a signed-off plan is done, or ticking its tasks would get round the review."""
        if self.withdrawn:
            return ReviewState.WITHDRAWN
        if self.objections:
            return ReviewState.CHANGES_REQUESTED
        if self.approvals_missing:
            return ReviewState.AWAITING
        return ReviewState.DONE if self.tasks_finished else ReviewState.APPROVED

    @property
    def signed_off(self) -> bool:
        return self.state in (ReviewState.APPROVED, ReviewState.DONE)

    @property
    def signed_off_at(self) -> datetime | None:
        """When it had enough approvals, and no objection stood any more."""
        if not self.signed_off:
            return None
        enough = sorted(each.at for each in self.approvals)[: self.approvals_needed]
        objectors = {each.person for each in self.sign_offs if not each.approves}
        relented = (each for who, each in self.last_words.items() if who in objectors)
        return max(*enough, *((each.lifted or each).at for each in relented), self.created_at)

    @property
    def under_review(self) -> bool:
        return self.state in (ReviewState.AWAITING, ReviewState.CHANGES_REQUESTED)

    @property
    def last_words(self) -> dict[str, SignOff]:
        """By person. An approval ends with its revision, and an objection outlasts it."""
        last = {each.person: each for each in self.sign_offs}
        oldest = {True: self.revision, False: self.objections_from or self.revision}
        return {who: each for who, each in last.items() if each.revision >= oldest[each.approves]}

    @property
    def approvals(self) -> list[SignOff]:
        """Those of the current revision that count under the rules."""
        given = (each for each in self.last_words.values() if each.approves)
        return [each for each in given if self.rules.counts(each.person)]

    @property
    def objections(self) -> list[SignOff]:
        """Those that stand. One outweighs any number of approvals."""
        return [each for each in self.last_words.values() if not (each.approves or each.lifted)]

    @property
    def approvals_needed(self) -> int:
        return self.rules.needed(critical=self.critical)

    @property
    def approvals_missing(self) -> int:
        return max(self.approvals_needed - len(self.approvals), 0)

    @property
    def too_few_approvers(self) -> bool:
        """Whether the rules name fewer people than are needed, leaving the writers aside."""
        free = set(self.rules.approvers).difference(self.writers)
        return bool(self.rules.approvers) and len(free) < self.approvals_needed

    @property
    def asked(self) -> list[str]:
        """Whom the author picked or the rules name, except those who cannot sign off."""
        named = dict.fromkeys((*self.reviewers, *self.rules.approvers))
        return [person for person in named if person not in self.writers]

    @property
    def awaited(self) -> list[str]:
        """Objectors who have a newer revision to look at, and whoever has yet to answer."""
        if not self.under_review:
            return []
        behind = [each.person for each in self.objections if each.revision < self.revision]
        answered = {each.person for each in self.objections} | {
            each.person for each in self.last_words.values() if each.approves or each.overruled
        }
        silent = [person for person in self.asked if person not in answered]
        return behind + silent if self.approvals_missing else behind

    @property
    def people(self) -> set[str]:
        """Everyone who has a part in the plan."""
        return {
            *self.writers,
            *self.asked,
            *(each.person for each in self.sign_offs),
            *(each.by for each in self.progress.values()),
            *(person for people in self.owners.values() for person in people),
        } - {""}

    def signed(self, sign_off: SignOff) -> Self:
        """Saying the same again changes nothing, and a bare approval keeps an earlier note."""
        if last := self.last_words.get(sign_off.person):
            repeat = sign_off.but(at=last.at, reason=sign_off.reason or last.reason)
            if repeat == last:
                return self
        return self.but(sign_offs=(*self.sign_offs, sign_off))

    def lifted(self, objection: SignOff, act: Act) -> Self:
        ended = objection.but(lifted=act)
        return self.but(sign_offs=tuple(ended if s == objection else s for s in self.sign_offs))

    def revised(self, old: Plan, revision: Revision) -> Self:
        """Progress and owners stay with a task's id, unless the revision says otherwise."""
        was, tasks = {task.id: task for task in old.tasks}, revision.plan.tasks
        others = {task.id for task in tasks if is_another_task(task, was.get(task.id))}
        reset = others | {task.id for task in tasks if task.status != was.get(task.id, task).status}
        moved = others | {task.id for task in tasks if task.owner != was.get(task.id, task).owner}
        return self.but(
            revision=revision.number,
            writers=(*self.writers, revision.writer),
            goal=revision.plan.goal.statement,
            objections_from=self.objections_from or self.revision,
            progress={key: value for key, value in self.progress.items() if key not in reset},
            owners={key: value for key, value in self.owners.items() if key not in moved},
        ).tracking(revision.plan)

    def advanced(self, plan: Plan, task_id: str, progress: Progress) -> Self:
        return self.but(progress={**self.progress, task_id: progress}).tracking(plan)

    def tracking(self, plan: Plan) -> Self:
        """Note whether the tasks of the current revision's plan are all finished."""
        tasks = self.with_progress(plan).tasks
        return self.but(tasks_finished=all(task.status in FINISHED for task in tasks))

    def with_progress(self, plan: Plan) -> Plan:
        """The plan with each task's status as the team last set it."""
        tasks = (
            task.but(status=self.progress[task.id].status) if task.id in self.progress else task
            for task in plan.tasks
        )
        return plan.but(tasks=tuple(tasks))
