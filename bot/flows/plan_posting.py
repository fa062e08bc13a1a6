"""Turning a clean manuscript into a posted plan, or into its next revision."""

from bot.flows.courier import post_in
from bot.flows.plan_jobs import update_plan
from bot.flows.plan_review import locked_plan
from bot.flows.turn import Turn
from bot.flows.vote import convene
from bot.flows.vote_jobs import DRAW_PLAN
from core.council.council import TooLongForModel
from core.ledger import counters, drafts, plans, working_notes
from core.ledger.database import Transaction
from core.locales import Refusal, language_of, phrase
from core.method.checking import Waived
from core.method.plan import Plan
from core.method.plan_draft import Base, PlanDraft, Stage
from core.method.review import PostedPlan, Revision, WaivedCriterion, review_motion
from core.records import new_key


class Overtaken(Exception):
    """Someone else revised the plan while this manuscript was being written."""


class Unchanged(Exception):
    """The manuscript is the same as the current revision."""


async def post(turn: Turn, draft: PlanDraft, plan: Plan, waived: tuple[Waived, ...]) -> PostedPlan:
    revision = Revision(
        plan_key=new_key(),
        number=1,
        writer=turn.actor,
        plan=plan,
        waived=tuple(
            WaivedCriterion(**each.model_dump(), by=draft.waived_by[each.text]) for each in waived
        ),
    )
    async with turn.app.ledger.write() as tx:
        stored = await drafts.get(tx, draft.key, lock=True)
        if stored and stored.stage is Stage.POSTED:
            raise Refusal(phrase("method.posted_already"))
        await drafts.save(tx, draft.but(stage=Stage.POSTED))
        if draft.base:
            return await _revise(turn, tx, draft.base, revision)
        return await _post_first(turn, tx, revision)


async def _post_first(turn: Turn, tx: Transaction, revision: Revision) -> PostedPlan:
    goal = revision.plan.goal.statement
    posted = PostedPlan(
        **turn.scope.model_dump(),
        key=revision.plan_key,
        seq=0,
        author=turn.actor,
        language=language_of(goal, turn.language),
        goal=goal,
    )
    posted = await _under_review(turn, tx, posted, revision)
    # After the review's number, as an import takes them, or the two could deadlock.
    posted = posted.but(seq=await counters.next_number(tx, "plan", turn.scope))
    await plans.add(tx, posted)
    card = post_in(turn, turn.interaction.place).but(language=posted.language)
    await working_notes.put(tx, posted.key, card)
    await turn.app.request(tx, DRAW_PLAN, posted.key, posted.scope)
    return posted


async def _revise(turn: Turn, tx: Transaction, base: Base, revision: Revision) -> PostedPlan:
    current = await locked_plan(turn, tx, base.seq)
    if current.posted.revision != base.revision:
        raise Overtaken
    if current.revision.plan == revision.plan:
        raise Unchanged
    revision = revision.but(plan_key=current.posted.key, number=base.revision + 1)
    revised = current.posted.revised(current.revision.plan, revision)
    revised = await _under_review(turn, tx, revised, revision)
    await update_plan(turn, tx, current.posted, revised)
    return revised


async def _under_review(
    turn: Turn, tx: Transaction, posted: PostedPlan, revision: Revision
) -> PostedPlan:
    """People can still review a plan that is too long for the council."""
    await plans.add_revision(tx, revision)
    motion = review_motion(revision, turn.scope, turn.actor, posted.language)
    try:
        await convene(turn, tx, motion, f"{posted.key}/{revision.number}")
    except TooLongForModel as refusal:
        return posted.but(review_key=None, unreviewed=refusal.reason)
    return posted.but(review_key=motion.key, unreviewed=None)
