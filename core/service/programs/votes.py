"""Votes for programs: asking, waiting for the result, the history and the event stream."""

import asyncio
import re
from collections.abc import AsyncIterator, Collection
from contextlib import suppress

from core.council.decision import Decision
from core.council.history import NO_FILTERS, Filters
from core.ledger import decisions, history
from core.ledger.database import Transaction
from core.ledger.history import Selection
from core.locales import Language, phrase
from core.records import Scope
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Duplicate, NotFound
from core.service.history.browsing import History
from core.service.partials import Writer
from core.service.programs.repeats import answer_once
from core.service.public.base import LONGEST_WAIT, warnings_for
from core.service.public.frames import Cursor, Frame, frames_after, partial_frame
from core.service.public.votes import (
    Cleared,
    HistoryLine,
    HistoryPage,
    PlanLine,
    PublicDecision,
    VoteAccepted,
    VoteRequest,
    WhyAccepted,
    WhyRequest,
    public_decision,
)
from core.service.votes.asking import Votes
from core.service.votes.why import Why

_PARTIAL_SECONDS = 0.15
_REPLAYED = 5
"""The latest votes that a new stream begins with."""

_Position = tuple[Scope, Cursor]
_News = list[tuple[Cursor, Frame]]


class ProgramVotes(UseCases):
    async def ask(self, caller: Caller, request: VoteRequest) -> VoteAccepted:
        async def start() -> VoteAccepted:
            try:
                decision = await Votes(self.context).ask(
                    caller,
                    request.asked,
                    request.material,
                    terminal=request.terminal,
                    insisted=request.force,
                )
            except Duplicate:
                async with self.ledger.read() as tx:
                    decision = _in(caller, await decisions.delivered(tx, caller.idempotency_key))
            unread = (
                f"{each.extent.say(Language.EN)}: {each.why.say(Language.EN)}"
                for each in decision.evidence
                if each.why
            )
            return VoteAccepted.of(decision).but(warnings=(*unread, *warnings_for(caller)))

        return await answer_once(self.ledger, caller, request, VoteAccepted, start)

    async def result(
        self, caller: Caller, key: str, wait: float = 0, why: int | None = None
    ) -> PublicDecision:
        """A decision by its key or number. With `wait`, once it has ended and is summed up.

        With `why` too, once the question with that index has been answered.
        """

        def is_ready(decision: Decision) -> bool:
            asked = () if why is None else decision.why_questions[why : why + 1]
            return decision.finished and all(each.explanations for each in asked)

        decision = await self._find(caller, key)
        if wait and not is_ready(decision):
            ready = await self.context.watcher.until(
                caller, decisions.by_key, decision.key, is_ready, min(wait, LONGEST_WAIT)
            )
            decision = ready or await self._find(caller, key)
        return public_decision(decision)

    async def why(self, caller: Caller, request: WhyRequest) -> WhyAccepted:
        async def ask() -> WhyAccepted:
            seq = (await self._find(caller, request.id)).seq
            with suppress(Duplicate):
                await Why(self.context).ask(caller, seq, request.question, request.unit)
            decision, text = await self._find(caller, request.id), caller.required(request.question)
            index = max(n for n, each in enumerate(decision.why_questions) if each.text == text)
            return WhyAccepted(id=decision.key, index=index, warnings=warnings_for(caller))

        return await answer_once(self.ledger, caller, request, WhyAccepted, ask)

    async def history(
        self,
        caller: Caller,
        limit: int = 20,
        filters: Filters = NO_FILTERS,
        before: int | None = None,
        plans_before: int | None = None,
    ) -> HistoryPage:
        records = History(self.context)
        page = await records.page(caller, filters, limit, before)
        older = [each for each in page.decisions if before is None or each.seq < before]
        planned = await records.plans(caller, filters, limit + 1, plans_before)
        links = await records.links(*older, *planned[:limit])
        items = tuple(map(public_decision, older))
        return HistoryPage(
            items=items,
            summary=tuple(HistoryLine.of(each, links.get(each.key)) for each in items),
            has_older=bool(items) and page.has_older,
            plans=tuple(PlanLine.of(each, links.get(each.key)) for each in planned[:limit]),
            has_older_plans=len(planned) > limit,
        )

    async def clear(self, caller: Caller) -> Cleared:
        async def clear() -> Cleared:
            records = History(self.context)
            try:
                clearing = await records.plan_clearing(caller)
            except NotFound:
                return Cleared(count=0)
            return Cleared(count=await records.clear(caller, clearing))

        return await answer_once(self.ledger, caller, None, Cleared, clear)

    async def stream_start(self, caller: Caller) -> Cursor:
        """Where a client that has had no frame begins."""
        recent = (await History(self.context).page(caller, NO_FILTERS, _REPLAYED)).decisions
        return Cursor(recent[-1].seq - 1 if recent else 0)

    async def stream(self, caller: Caller, cursor: Cursor) -> AsyncIterator[tuple[Cursor, Frame]]:
        """The channel's frames, until the server stops. Raises Unauthenticated on revocation."""
        await self.access.require_member(caller)
        until, scope = self.context.watcher.until, caller.scope
        while news := await until(caller, _news, (scope, cursor), bool, None, woken_by=scope):
            for cursor, frame in news:
                yield cursor, frame

    async def stream_with_partials(
        self, caller: Caller, cursor: Cursor
    ) -> AsyncIterator[tuple[Cursor, Frame]]:
        """The same frames, and between them what units in this process are writing."""
        frames, partials = self.stream(caller, cursor), self.context.partials
        await self.access.require_member(caller)
        coming, sent = asyncio.ensure_future(anext(frames, None)), dict[Writer, str]()
        try:
            with partials.watching(caller.scope):
                while True:
                    await asyncio.wait([coming], timeout=_PARTIAL_SECONDS)
                    if not coming.done():
                        before, sent = sent, partials.of(caller.scope)
                        for (key, unit), text in sent.items() - before.items():
                            yield cursor, partial_frame(key, unit, text)
                    elif news := coming.result():
                        cursor, coming = news[0], asyncio.ensure_future(anext(frames, None))
                        yield news
                    else:
                        return
        finally:
            coming.cancel()

    async def _find(self, caller: Caller, key: str) -> Decision:
        async with self.ledger.read() as tx:
            decision = await decisions.get(tx, key)
        if re.fullmatch("[0-9]{1,9}", key) and not (decision and decision.scope == caller.scope):
            return await History(self.context).show(caller, int(key))
        decision = _in(caller, decision)
        await self.access.require_member_or(decision.asker, caller)
        return decision


def _in(caller: Caller, decision: Decision | None) -> Decision:
    if decision is None or decision.scope != caller.scope:
        raise NotFound(phrase("api.no_decision"))
    return decision


async def _news(tx: Transaction, positions: Collection[_Position]) -> dict[_Position, _News]:
    """Streams that have had the same frames share one reading."""
    news = {}
    for scope, cursor in positions:
        unfinished = [seq for seq, _ in cursor.unfinished]
        found = await history.since(tx, Selection(scope), cursor.last_seq, unfinished)
        news[scope, cursor] = list(frames_after(cursor, found))
    return news
