"""Who is told of a change to a posted plan."""

from collections.abc import Iterator
from enum import StrEnum

from core.method.plan import Plan
from core.method.progress import ready_tasks
from core.method.review import PostedPlan, ReviewState
from core.records import Record


class NoticeKind(StrEnum):
    ASKED = "asked"
    REVISED_FOR_OBJECTOR = "revised_for_objector"
    REVISED_FOR_APPROVER = "revised_for_approver"
    APPROVED = "approved"
    OBJECTED = "objected"
    LIFTED = "lifted"
    OVERRULED = "overruled"
    SIGNED_OFF_BY_RULES = "signed_off_by_rules"
    WITHDRAWN = "withdrawn"
    TASK_READY = "task_ready"


class Notice(Record):
    kind: NoticeKind
    to: str = ""
    typed_owner: str = ""
    """Stands in for `to` where a task's owner is only named in the plan's text."""
    about: str = ""
    """A task's id, or whatever else tells this from other news of its kind."""
    by: str = ""
    revision: int = 1
    text: str = ""
    """The reason or note that came with it."""

    @property
    def key(self) -> str:
        """Nobody gets two notices with one key."""
        return f"{self.kind}-{self.about}-{self.to or self.typed_owner}"


def notices(before: PostedPlan | None, after: PostedPlan, plan: Plan, by: str) -> list[Notice]:
    """`plan` is the text of the current revision.

    Nobody is told what they did themselves, though an owner may hear that it freed their task.
    A token without an owner has nobody to tell.
    """
    answers = (each for each in _of_review(before, after) if each.to not in ("", by))
    wanted = (*answers, *_of_tasks(before, after, plan))
    return [each.but(by=by, revision=after.revision) for each in wanted]


def _of_review(before: PostedPlan | None, after: PostedPlan) -> Iterator[Notice]:
    is_new_text = before is None or before.revision != after.revision
    newly_picked = set(after.reviewers).difference(before.reviewers if before else ())
    for person in after.asked:
        has_spoken = any(each.person == person for each in after.sign_offs)
        if (is_new_text or person in newly_picked) and not has_spoken:
            yield Notice(kind=NoticeKind.ASKED, to=person)
    if before is None:
        return
    if is_new_text:
        yield from _of_revision(before, after)
        return
    for answer in _answers(before, after):
        yield from (answer.but(to=person) for person in {after.author, after.writers[-1]})
        if answer.to:
            yield answer
    if after.withdrawn and not before.withdrawn:
        owners = (person for people in after.owners.values() for person in people)
        for person in dict.fromkeys((after.author, *owners)):
            yield Notice(kind=NoticeKind.WITHDRAWN, to=person, text=after.withdrawn.reason)


def _of_revision(before: PostedPlan, after: PostedPlan) -> Iterator[Notice]:
    about = str(after.revision)
    for objection in after.objections:
        yield Notice(
            kind=NoticeKind.REVISED_FOR_OBJECTOR,
            to=objection.person,
            about=about,
            text=objection.reason,
        )
    for approval in before.approvals:
        if approval.person in after.awaited:
            yield Notice(kind=NoticeKind.REVISED_FOR_APPROVER, to=approval.person, about=about)


def _answers(before: PostedPlan, after: PostedPlan) -> Iterator[Notice]:
    """What the author hears of. One that has a `to` concerns that person as well."""
    for index, each in enumerate(after.sign_offs):
        if index >= len(before.sign_offs):
            kind = NoticeKind.APPROVED if each.approves else NoticeKind.OBJECTED
            yield Notice(kind=kind, about=str(index), text=each.reason)
        elif each.lifted and not before.sign_offs[index].lifted:
            kind = NoticeKind.OVERRULED if each.overruled else NoticeKind.LIFTED
            yield Notice(kind=kind, to=each.person, about=str(index), text=each.lifted.reason)
    if before.rules != after.rules and after.signed_off:
        yield Notice(kind=NoticeKind.SIGNED_OFF_BY_RULES, about=str(after.revision))


def _of_tasks(before: PostedPlan | None, after: PostedPlan, plan: Plan) -> list[Notice]:
    known = set(_ready(before, plan)) if before and before.revision == after.revision else set()
    return [notice for notice in _ready(after, plan) if notice not in known]


def _ready(posted: PostedPlan, plan: Plan) -> Iterator[Notice]:
    """A first task waits for the sign-off. A later one shows that the work is under way."""
    under_way = posted.progress and posted.state is ReviewState.AWAITING
    for task in ready_tasks(posted.with_progress(plan)):
        if posted.signed_off or (task.depends_on and under_way):
            notice, picked = (
                Notice(kind=NoticeKind.TASK_READY, about=task.id),
                posted.owners.get(task.id),
            )
            if picked:
                yield from (notice.but(to=person) for person in picked)
            elif task.owner:
                yield notice.but(typed_owner=task.owner)
