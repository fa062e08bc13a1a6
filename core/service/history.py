"""A channel's past decisions. The operator's scope may be a whole workspace."""

import asyncio
import logging

from core.archive import markdown
from core.archive.entries import HIGHEST_NUMBER, closing_line, json_line
from core.council.decision import Decision
from core.council.history import SEARCH_LIMIT, Clearing, Page
from core.ledger import counters, decisions, history, plans
from core.ledger.history import Selection
from core.locales import Refusal, phrase
from core.method.review import PostedPlan
from core.records import Scope, number_of
from core.service.caller import Caller, Operator
from core.service.context import UseCases
from core.service.errors import Conflict, NotFound

log = logging.getLogger(__name__)

EXPORT_LIMIT = 10_000_000
"""The bytes that every platform takes in one file."""


class History(UseCases):
    async def page(
        self, caller: Caller, words: str, size: int, than: int | None = None, *, newer: bool = False
    ) -> Page:
        """The latest decisions that hold the words, or those older or newer `than` a number."""
        await self.access.require_member(caller)
        if len(words) > SEARCH_LIMIT:
            raise Refusal(phrase("history.search_too_long", limit=SEARCH_LIMIT))
        selection = Selection(caller.scope, caller.mask(words))
        async with self.ledger.read() as tx:
            if newer:
                return await history.newer(tx, selection, size, than or 0)
            page = await history.older(tx, selection, size, than)
            if than and not page.decisions:  # they have been cleared since
                return await history.older(tx, selection, size)
            return page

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

    async def export(self, caller: Caller, *, readable: bool) -> tuple[bytes, int]:
        """The decisions as Markdown or JSON Lines, and how many they are."""

        def written(batch: list[Decision]) -> bytes:
            if readable:
                return "".join(markdown.section(each, caller.language) for each in batch).encode()
            return "".join(map(json_line, batch)).encode()

        await self.access.require_member(caller)
        content, count = bytearray(markdown.title(caller.language).encode() * readable), 0
        async for batch in history.batches(self.ledger, Selection(caller.scope)):
            content += await asyncio.to_thread(written, batch)
            count += len(batch)
            if len(content) > EXPORT_LIMIT:
                raise Refusal(phrase("history.export_too_large", limit=EXPORT_LIMIT // 1_000_000))
        if not count:
            raise NotFound(phrase("history.empty"))
        return bytes(content + (b"" if readable else closing_line(count).encode())), count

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
