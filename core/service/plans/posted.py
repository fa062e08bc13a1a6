"""Posted plans: finding and listing them, and changing one that is locked."""

from collections.abc import Iterable
from typing import NamedTuple

from core.council.decision import Decision
from core.ledger import decisions, plans
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.review import PostedPlan, Revision
from core.method.sign_off import MOST_PEOPLE, Act
from core.records import NOTE_LIMIT, number_of
from core.service.caller import Caller, Role
from core.service.context import Context, UseCases
from core.service.errors import Conflict, Forbidden, NotFound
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
    """A plan of the caller's channel. With a revision, only while that can be acted on."""
    if (posted := await plans.numbered(tx, caller.scope, seq, lock=True)) is None:
        raise NotFound(phrase("method.not_found", number=number_of(seq)))
    caller.language = posted.language
    if revision not in (None, posted.revision):
        raise Conflict(phrase("method.outdated", current=posted.revision))
    if revision is not None:
        require_not_withdrawn(posted)
    return await state_of(tx, posted)


def require_not_withdrawn(posted: PostedPlan) -> None:
    if posted.withdrawn:
        raise Conflict(phrase("review.is_withdrawn", plan=posted.number))


def picked(people: Iterable[str]) -> tuple[str, ...]:
    """The people that a form names, each once."""
    if len(distinct := tuple(dict.fromkeys(people))) > MOST_PEOPLE:
        raise Refusal(phrase("review.too_many_people", limit=MOST_PEOPLE))
    return distinct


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
        """Those that wait for the caller, then the others, each newest first."""
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            unsettled = await plans.under_review(tx, caller.scope, naming=caller.person)
            newest = await plans.of_channel(tx, caller.scope, offset + limit)
        waiting = [plan for plan in unsettled if caller.person in plan.awaited]
        in_order = {plan.key: plan for plan in (*waiting, *newest)}
        return list(in_order.values())[offset : offset + limit]

    async def find_own(self, caller: Caller, seq: int) -> PostedPlan:
        """A plan whose reviewers the caller may pick, and which they may withdraw."""
        posted = (await self.find(caller, seq)).posted
        require_not_withdrawn(posted)
        if caller.person != posted.author and await self.access.role(caller) is not Role.ADMIN:
            raise Forbidden(phrase("review.author_only"))
        return posted

    async def pick_reviewers(
        self, caller: Caller, seq: int, reviewers: Iterable[str]
    ) -> PostedPlan:
        await self.find_own(caller, seq)
        async with self.context.write_once(caller) as tx:
            posted = (await locked_plan(tx, caller, seq)).posted
            require_not_withdrawn(posted)
            asking = posted.but(reviewers=picked(reviewers))
            return await save_plan(self.context, tx, caller, posted, asking)

    async def withdraw(self, caller: Caller, seq: int, reason: str = "") -> PostedPlan:
        await self.find_own(caller, seq)
        act = Act(by=caller.person, reason=caller.optional(reason, NOTE_LIMIT))
        async with self.context.write_once(caller) as tx:
            posted = (await locked_plan(tx, caller, seq)).posted
            require_not_withdrawn(posted)
            return await save_plan(self.context, tx, caller, posted, posted.but(withdrawn=act))

    async def refresh(self, caller: Caller, seq: int) -> None:
        """Have a plan shown anew."""
        async with self.ledger.write() as tx:
            posted = (await locked_plan(tx, caller, seq)).posted
            await self.events.emit(tx, PlanChanged(posted, posted, caller))
