"""Turning a plan that has passed its checks into a posted plan, or into its next revision."""

from collections.abc import Mapping

from core.council.units import Tier
from core.ledger import counters, plans, preferences
from core.ledger.database import Transaction
from core.locales import language_of, phrase
from core.method.checking import Checked
from core.method.plan_draft import Base
from core.method.review import PostedPlan, Revision, WaivedCriterion
from core.records import new_key
from core.service.caller import Caller
from core.service.context import Context
from core.service.errors import Conflict, OverLimit
from core.service.events import PlanChanged
from core.service.plans.posted import (
    PlanState,
    locked_plan,
    picked,
    require_not_withdrawn,
    save_plan,
)
from core.service.plans.reviews import new_review
from core.service.votes.vote_start import TooLongForModel, start_vote


class EditConflict(Conflict):
    """Someone else revised the plan while this revision was being written."""

    def __init__(self, base: Revision, current: Revision) -> None:
        super().__init__(phrase("method.outdated", current=current.number))
        self.base, self.current = base, current


class Unchanged(Conflict):
    """The plan is the same as the current revision."""


def new_revision(caller: Caller, checked: Checked, waived_by: Mapping[str, str]) -> Revision:
    """Of a plan that has passed. A waived criterion stays with whoever stood by it first."""
    assert checked.plan
    waived = tuple(
        WaivedCriterion(**dict(each), by=waived_by.get(each.text, caller.person))
        for each in checked.waived
    )
    return Revision(
        plan_key=new_key(),
        number=1,
        writer=caller.person,
        via=caller.via,
        plan=checked.plan,
        waived=waived,
    )


async def post(
    context: Context,
    tx: Transaction,
    caller: Caller,
    revision: Revision,
    base: Base | None,
    reviewers: tuple[str, ...] = (),
) -> PostedPlan:
    """A Refusal comes before any change, so the transaction may go on.

    `reviewers` are those of a new plan. A revision keeps the ones that its plan has.
    """
    if base:
        return await _revise(context, tx, caller, revision, base)
    goal = revision.plan.goal.statement
    posted = PostedPlan(
        **caller.scope.model_dump(),
        key=revision.plan_key,
        seq=0,
        author=caller.person,
        language=language_of(goal, caller.language),
        goal=goal,
        writers=(revision.writer,),
        reviewers=picked(reviewers),
    ).tracking(revision.plan)
    posted = await _reviewed(context, tx, caller, posted, revision)
    # After the review's number, as an import takes them, or the two could deadlock.
    posted = posted.but(seq=await counters.next_number(tx, "plan", caller.scope))
    await plans.add(tx, posted)
    await context.events.emit(tx, PlanChanged(posted, None, caller))
    return posted


async def edit_conflict(tx: Transaction, current: PlanState, base: Base) -> EditConflict | None:
    if current.posted.revision == base.revision:
        return None
    known = min(max(base.revision, 1), current.posted.revision)
    return EditConflict(await plans.revision(tx, current.posted.key, known), current.revision)


async def _revise(
    context: Context, tx: Transaction, caller: Caller, revision: Revision, base: Base
) -> PostedPlan:
    current = await locked_plan(tx, caller, base.seq)
    posted = current.posted
    require_not_withdrawn(posted)
    if conflict := await edit_conflict(tx, current, base):
        raise conflict
    if current.revision.plan == revision.plan:
        raise Unchanged(phrase("method.unchanged"))
    revision = revision.but(plan_key=posted.key, number=base.revision + 1)
    revised = posted.revised(current.revision.plan, revision)
    revised = await _reviewed(context, tx, caller, revised, revision)
    return await save_plan(context, tx, caller, posted, revised)


async def _reviewed(
    context: Context, tx: Transaction, caller: Caller, posted: PostedPlan, revision: Revision
) -> PostedPlan:
    """People can still review what the council cannot. Only a new plan must wait for the quota."""
    review = await new_review(context, revision, caller, posted.language)
    posted = posted.but(
        rules=(await preferences.of(tx, caller.scope)).approval_rules,
        critical=review.criticality is Tier.CRITICAL,
        irreversible_words=review.matched_keywords,
    )
    try:
        await start_vote(context, tx, caller, review, f"{posted.key}/{revision.number}")
        posted = posted.but(review_key=review.key, unreviewed=None)
    except TooLongForModel as refusal:
        posted = posted.but(review_key=None, unreviewed=refusal.reason)
    except OverLimit:
        if revision.number == 1:
            raise
        posted = posted.but(review_key=None, unreviewed=phrase("method.quota_spent"))
    await plans.add_revision(tx, revision)
    return posted
