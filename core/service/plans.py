"""Posted plans: finding and listing them, and changing one that is locked."""

from typing import NamedTuple

from core.council.decision import Decision
from core.ledger import decisions, plans
from core.ledger.database import Transaction
from core.locales import phrase
from core.method.review import PostedPlan, Revision
from core.records import number_of
from core.service.caller import Caller
from core.service.context import Context, UseCases
from core.service.errors import Conflict, NotFound
from core.service.events import PlanChanged


class PlanState(NamedTuple):
    posted: PostedPlan
    revision: Revision
    review: Decision | None


async def state_of(tx: Transaction, posted: PostedPlan) -> PlanState:
    review = await decisions.get(tx, posted.review_key) if posted.review_key else None
    return PlanState(posted, await plans.revision(tx, posted.key, posted.revision), review)


async def locked_plan(
    tx: Transaction, caller: Caller, seq: int, revision: int | None = None
) -> PlanState:
    """A plan of the caller's channel. With a revision, only while that is the current one."""
    if (posted := await plans.numbered(tx, caller.scope, seq, lock=True)) is None:
        raise NotFound(phrase("method.not_found", number=number_of(seq)))
    caller.language = posted.language
    if revision not in (None, posted.revision):
        raise Conflict(phrase("method.outdated", current=posted.revision))
    return await state_of(tx, posted)


async def save_plan(
    context: Context, tx: Transaction, caller: Caller, before: PostedPlan, after: PostedPlan
) -> PostedPlan:
    await plans.save(tx, after)
    await context.events.emit(tx, PlanChanged(after, before, caller))
    return after


class Plans(UseCases):
    async def find(self, caller: Caller, seq: int, revision: int | None = None) -> PlanState:
        async with self.ledger.read() as tx:
            state = await locked_plan(tx, caller, seq, revision)
        await self.access.require_member_or(state.posted.author, caller)
        return state

    async def revisions(self, state: PlanState, *numbers: int) -> list[Revision]:
        """Those revisions of a plan that `find` has given."""
        if not all(1 <= number <= state.posted.revision for number in numbers):
            raise NotFound(phrase("bot.unknown_action"))
        async with self.ledger.read() as tx:
            return [await plans.revision(tx, state.posted.key, number) for number in numbers]

    async def of_channel(self, caller: Caller, offset: int, limit: int) -> list[PostedPlan]:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            return await plans.of_channel(tx, caller.scope, offset, limit)

    async def refresh(self, caller: Caller, seq: int) -> None:
        """Have a plan shown anew."""
        async with self.ledger.write() as tx:
            posted = (await locked_plan(tx, caller, seq)).posted
            await self.events.emit(tx, PlanChanged(posted, posted, caller))
