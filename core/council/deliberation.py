"""Running a stored vote to its end. It can be run again: what is stored is not asked twice."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from core.conversations.ballot import cast_ballot
from core.conversations.clerk import consult_clerk
from core.council.council import Council
from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.vote_input import ClerkResult
from core.ledger import decisions
from core.ledger.database import Transaction
from core.locales import phrase
from core.logs import log_as
from core.prompts.prompt import ModelKind
from core.records import now

CLERK_GRACE_SECONDS = 2.0

Observer = Callable[[Transaction, Decision], Awaitable[None]]
"""Called with each visible change, inside the transaction that stores it."""

Result = Opinion | ClerkResult


async def deliberate(council: Council, key: str, observe: Observer) -> Decision | None:
    """Return the closed decision, or None if it has been cleared from the ledger."""
    async with council.ledger.read() as tx:
        decision = await decisions.get(tx, key)
    if decision is None or decision.closed:
        return decision
    log_as(decision, decision.number)
    return await _Sitting(council, observe, decision).run()


@dataclass
class _Sitting:
    council: Council
    observe: Observer
    decision: Decision
    calls: set[asyncio.Task[Result]] = field(default_factory=set)
    clerk_deadline: float | None = None

    async def run(self) -> Decision | None:
        try:
            await self._hear_everyone()
        except decisions.Missing:
            return None
        finally:
            for call in self.calls:
                call.cancel()
            await asyncio.gather(*self.calls, return_exceptions=True)
        return self.decision

    async def _hear_everyone(self) -> None:
        council, vote_input = self.council, self.decision.vote_input
        async with council.ledger.read() as tx:
            personas = await council.personas(tx, self.decision.scope)
        if self.decision.clerk_result is None:
            self.calls.add(asyncio.create_task(consult_clerk(vote_input, council.models.shared)))
            if council.models.shared.kind is ModelKind.EMBEDDED:
                # They would share the processor, and a stopped vote needs no units.
                await self._store(await self._next_results())
        for unit in [] if self.decision.closed else self.decision.awaited:
            model, ability = council.models.for_unit(unit), council.ability_of(unit)
            self.calls.add(
                asyncio.create_task(cast_ballot(unit, vote_input, personas, model, ability))
            )
        while not self.decision.closed:
            await self._store(await self._next_results())

    async def _next_results(self) -> list[Result]:
        done, self.calls = await asyncio.wait(
            self.calls, timeout=self._patience(), return_when=asyncio.FIRST_COMPLETED
        )
        return [call.result() for call in done] or [ClerkResult(error=phrase("note.clerk_slow"))]

    def _patience(self) -> float | None:
        """Seconds left for the clerk, counted from when the votes settled the matter."""
        if self.decision.clerk_result is not None or not self.decision.votes_settle_it:
            return None
        clock = asyncio.get_running_loop().time()
        self.clerk_deadline = self.clerk_deadline or clock + CLERK_GRACE_SECONDS
        return max(0, self.clerk_deadline - clock)

    async def _store(self, results: list[Result]) -> None:
        def count(decision: Decision) -> Decision:
            for result in results:
                if isinstance(result, ClerkResult):
                    decision = decision.with_clerk_result(result, now())
                else:
                    decision = decision.with_opinion(result, now())
            return decision

        async def save(tx: Transaction) -> Decision:
            after = await decisions.change(tx, self.decision.key, count)
            if after.but(clerk_result=None) != self.decision.but(clerk_result=None):
                await self.observe(tx, after)
            return after

        self.decision = await self.council.ledger.insist(save)
