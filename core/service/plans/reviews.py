"""The council's review of a plan."""

import asyncio

from core.council import new_decisions
from core.council.decision import Decision, ReviewedPlan
from core.council.units import Tier, TierSource
from core.council.vote_input import ClerkResult
from core.locales import Language, language_of, phrase, say
from core.method.intent import intended
from core.method.plan import Plan
from core.method.review import Revision
from core.method.writing import to_markdown
from core.records import new_key
from core.secrets import holds_mask
from core.service.caller import Caller
from core.service.context import Context, UseCases
from core.service.errors import Conflict
from core.service.plans.posted import Plans, locked_plan, save_plan
from core.service.votes.asking import Votes
from core.service.votes.vote_start import start_vote


class Reviews(UseCases):
    async def again(self, caller: Caller, seq: int, revision: int) -> None:
        """Ask the units that failed, or all three where the plan has no review."""
        await Plans(self.context).find(caller, seq, revision)
        async with self.context.write_once(caller) as tx:
            state = await locked_plan(tx, caller, seq, revision)
            posted, review = state.posted, state.review
            if review is None:
                new = await new_review(self.context, state.revision, caller, posted.language)
            elif review.closed and review.failed_units:
                new = new_decisions.retry(review, caller.person)
            else:
                raise Conflict(phrase("method.reviewed_already"))
            await start_vote(self.context, tx, caller, new, caller.idempotency_key)
            reviewed = posted.but(review_key=new.key, unreviewed=None)
            await save_plan(self.context, tx, caller, posted, reviewed)

    async def of_unposted(self, caller: Caller, plan: Plan) -> Decision:
        plan = caller.mask_parsed(plan)
        revision = Revision(plan_key=new_key(), number=1, writer=caller.person, plan=plan)
        language = language_of(plan.goal.statement, caller.language)
        review = await new_review(self.context, revision, caller, language)
        return await Votes(self.context).start(caller, review)


async def new_review(
    context: Context, revision: Revision, caller: Caller, language: Language
) -> Decision:
    """A vote on exactly this revision. The plan sets the tier, so the clerk has no part."""
    plan, text = revision.plan, to_markdown(revision.plan)
    held_secret = holds_mask(text)
    texts = intended(plan) if plan.reversible else ()
    named = await asyncio.to_thread(context.keywords.irreversible, *texts)
    critical = held_secret or named or not plan.reversible
    goal = " ".join(plan.goal.statement.split())
    return Decision(
        **caller.scope.model_dump(),
        asker=caller.person,
        language=language,
        question=say(language, "method.review_question", goal=goal[:300]),
        context=text,
        plan=ReviewedPlan(
            key=revision.plan_key,
            revision=revision.number,
            task_ids=tuple(task.id for task in plan.tasks),
        ),
        criticality=Tier.CRITICAL if critical else Tier.NORMAL,
        criticality_source=TierSource.KEYWORD if named else TierSource.PLAN,
        matched_keywords=named,
        held_secret=held_secret,
        clerk_result=ClerkResult(),
    )
