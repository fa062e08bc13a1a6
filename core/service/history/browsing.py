"""A channel's past decisions. The operator's scope may be a whole workspace."""

import logging

from core.council.decision import Decision
from core.council.history import SEARCH_LIMIT, Clearing, Filters, Page
from core.council.statistics import Statistics, statistics_of
from core.ledger import counters, decisions, history, plans
from core.ledger.history import Selection
from core.ledger.statistics import counts_of
from core.locales import Refusal, phrase
from core.method.review import PostedPlan
from core.records import HIGHEST_NUMBER, Scope, number_of
from core.service.caller import Caller, Operator
from core.service.context import UseCases
from core.service.errors import Conflict, NotFound

log = logging.getLogger(__name__)

_MOST_ASKERS = 50


class History(UseCases):
    async def page(
        self,
        caller: Caller,
        filters: Filters,
        size: int,
        than: int | None = None,
        *,
        newer: bool = False,
    ) -> Page:
        """The latest decisions that pass the filters, or those older or newer `than` a number."""
        selection = await self._selection(caller, filters)
        async with self.ledger.read() as tx:
            if newer:
                return await history.newer(tx, selection, size, than or 0)
            page = await history.older(tx, selection, size, than)
            if than and not page.decisions:  # they have been cleared since
                return await history.older(tx, selection, size)
            return page

    async def plans(
        self, caller: Caller, filters: Filters, limit: int, than: int | None = None
    ) -> list[PostedPlan]:
        """The latest plans that pass the filters, or those older `than` a number."""
        selection = await self._selection(caller, filters)
        async with self.ledger.read() as tx:
            return await history.older_plans(tx, selection, limit, than)

    async def links(self, *records: Decision | PostedPlan) -> dict[str, str]:
        """By key, the address of each record's card. A review is on the card of its plan."""
        links = {}
        for each in records:
            shown = each.plan if isinstance(each, Decision) and each.plan else each
            if url := await self.context.link_to_card(shown.key):
                links[each.key] = url
        return links

    async def askers(self, caller: Caller) -> set[str]:
        """Who has lately asked or planned something in the channel."""
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            return await history.askers(tx, caller.scope, _MOST_ASKERS)

    async def statistics(self, caller: Caller) -> Statistics:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            counts = await counts_of(tx, caller.scope)
        return statistics_of(counts)

    async def show(self, caller: Caller, seq: int) -> Decision:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            possible = 0 < seq <= HIGHEST_NUMBER
            decision = possible and await history.numbered(tx, Selection(caller.scope), seq)
        if not decision:
            raise NotFound(phrase("vote.not_found", number=number_of(seq)))
        caller.language = decision.language
        return decision

    async def own(self, caller: Caller, limit: int) -> tuple[list[Decision], list[PostedPlan]]:
        """What the caller has lately asked and planned, in any channel of the workspace."""
        async with self.ledger.read() as tx:
            asked = await history.of_asker(tx, caller.scope, caller.person, limit)
            return asked, await plans.of_author(tx, caller.scope, caller.person, limit)

    async def workspaces(self, _: Operator) -> dict[str, Scope]:
        async with self.ledger.read() as tx:
            return {each.workspace: each for each in await counters.last_numbers(tx, "decision")}

    async def scope_of(self, _: Operator, key: str) -> Scope | None:
        """The channel of the decision or the plan that has this key."""
        async with self.ledger.read() as tx:
            record = await decisions.get(tx, key) or await plans.get(tx, key)
        return record.scope if record else None

    async def plan_clearing(self, caller: Caller) -> Clearing:
        """What `clear` would delete, for the caller to confirm."""
        await self.access.require_admin(caller)
        async with self.ledger.read() as tx:
            clearing = await history.plan_clearing(tx, caller.scope)
        if not clearing.count:
            idle = "history.only_reviews" if clearing.reviews else "history.empty"
            raise NotFound(phrase("history.only_running" if clearing.spared else idle))
        return clearing

    async def clear(self, caller: Caller, clearing: Clearing) -> int:
        """Delete exactly what was confirmed, so that doing it again deletes nothing."""
        await self.access.require_admin(caller)
        if (count := await history.clear(self.ledger, caller.scope, clearing)) is None:
            raise Conflict(phrase("history.changed"))
        log.info("%s cleared %d decisions of %s", caller.person, count, caller.scope)
        return count

    async def _selection(self, caller: Caller, filters: Filters) -> Selection:
        await self.access.require_member(caller)
        if max(map(len, (filters.words, filters.label, filters.asker))) > SEARCH_LIMIT:
            raise Refusal(phrase("history.search_too_long", limit=SEARCH_LIMIT))
        if filters.since and filters.until and filters.since > filters.until:
            days = {"since": str(filters.since), "until": str(filters.until)}
            raise Refusal(phrase("history.days_reversed", **days))
        masked = filters.but(words=caller.mask(filters.words), label=caller.mask(filters.label))
        return Selection(caller.scope, masked)
