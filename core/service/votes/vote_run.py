"""Running a stored vote to its end. It can be run again: what is stored is not asked twice."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from core.conversations.ballot import give_reasons, take_side
from core.conversations.clerk import consult_clerk
from core.conversations.evidence_summary import with_evidence_summary
from core.conversations.summing_up import sum_up
from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.personas import Persona, Personas
from core.council.units import Unit
from core.council.vote_input import ClerkResult, VoteInput
from core.ledger import decisions, polls, working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.llm.streaming import listener
from core.locales import phrase
from core.logs import log_as
from core.prompts.prompt import Image, ModelKind
from core.records import now
from core.service.context import Context
from core.service.events import DecisionChanged
from core.service.personas import active_personas
from core.service.votes.images import images_of

log = logging.getLogger(__name__)

DELIBERATE = "deliberate"
CLERK_GRACE_SECONDS = 2.0

Result = Opinion | ClerkResult


class RecordedPersonas(WorkingNote):
    """The texts whose hashes an open vote has recorded."""

    kind: ClassVar[str] = "personas"

    personas: dict[str, Persona]


async def deliberate(context: Context, key: str) -> Decision | None:
    """Return the finished decision, or None if it has been cleared from the ledger."""
    async with context.ledger.read() as tx:
        stored = await decisions.get(tx, key)
        decision = stored and await polls.with_council(tx, stored)
        if decision is None or decision.finished:
            return decision
        # A vote that the first release accepted has no recorded texts.
        recorded = await working_notes.get(tx, RecordedPersonas, key)
        personas = (recorded or await active_personas(context, tx, decision.scope)).personas
        images = await images_of(tx, decision)
    log_as(decision, decision.number)
    return await _VoteRun(context, decision, personas, images).run()


async def abandon(context: Context, key: str, cause: str = "note.gave_up") -> None:
    """Close a vote with the answers that it has."""
    with suppress(decisions.Missing):
        async with context.ledger.write() as tx:
            await _change(context, tx, key, lambda each: each.abandoned(phrase(cause), now()))


async def _change(
    context: Context, tx: Transaction, key: str, edit: Callable[[Decision], Decision]
) -> Decision:
    before = await polls.with_council(tx, await decisions.locked(tx, key))
    after = edit(before)
    await (polls.withhold if after.hidden else decisions.save)(tx, after)
    if not after.hidden and after.but(clerk_result=None) != before.but(clerk_result=None):
        await context.events.emit(tx, DecisionChanged(after))
    if after.closed:
        spent = after.tokens - (before.tokens if before.closed else 0)
        await context.quotas.charge_tokens(tx, after.scope, spent, after.via)
    if after.closed and not before.closed:
        await working_notes.remove(tx, RecordedPersonas, key)
        if not after.hidden:  # else it is counted when the poll closes
            tx.after_commit.append(partial(context.metrics.count_decision, after))
    return after


async def deliberate_and_log(context: Context, key: str) -> None:
    if decision := await deliberate(context, key):
        result = "Withheld" if decision.hidden else decision.verdict or decision.state
        log.info("%s in %d ms", result, decision.elapsed_ms)
        for opinion in decision.opinions:
            if opinion.error:
                log.warning("%s failed: %s", opinion.unit, opinion.error.code)
        if decision.clerk_result and decision.clerk_result.error:
            log.warning("The clerk failed: %s", decision.clerk_result.error.code)


@dataclass
class _VoteRun:
    context: Context
    decision: Decision
    personas: Personas
    images: tuple[Image, ...]
    calls: set[asyncio.Task[Result]] = field(default_factory=set)
    clerk_deadline: float | None = None

    async def run(self) -> Decision | None:
        try:
            await self._ask_everyone()
            if self.decision.awaits_advice:
                await self._sum_up()
        except decisions.Missing:
            return None
        finally:
            for call in self.calls:
                call.cancel()
            await asyncio.gather(*self.calls, return_exceptions=True)
        return self.decision

    async def _ask_everyone(self) -> None:
        models, vote_input = (
            self.context.models,
            replace(self.decision.vote_input, images=self.images),
        )
        if self.decision.clerk_result is None:
            self.calls.add(asyncio.create_task(consult_clerk(vote_input, models.shared)))
            if models.shared.kind is ModelKind.EMBEDDED:
                # They would share the processor, and a stopped vote needs no units.
                await self._store(await self._next_results())
        if self.decision.closed:
            return
        voters = map(models.for_unit, self.decision.at_work)
        vote_input = await with_evidence_summary(vote_input, self.personas, voters)
        for unit in self.decision.awaited:
            self.calls.add(asyncio.create_task(self._ballot(unit, vote_input)))
        while not self.decision.closed and (
            self.decision.awaited or self.decision.clerk_result is None
        ):
            await self._store(await self._next_results())
        # Only reasons can be owed now, and the model still holds the last unit's prompt.
        for unit in [] if self.decision.closed else reversed(self.decision.at_work):
            self.calls.add(asyncio.create_task(self._ballot(unit, vote_input)))
        while not self.decision.closed:
            await self._store(await self._next_results())

    async def _ballot(self, unit: Unit, vote_input: VoteInput) -> Opinion:
        model, ability = self.context.models.for_unit(unit), self.context.ability_of(unit)
        with self.context.partials.writing(self.decision, unit) as on_text:
            listener.set(on_text)
            if side := self.decision.opinion_of(unit):
                return await give_reasons(side, vote_input, self.personas, model)
            return await take_side(unit, vote_input, self.personas, model, ability)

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
            decision = decision.with_personas(self.personas)
            for result in results:
                if isinstance(result, ClerkResult):
                    decision = decision.with_clerk_result(result, now())
                else:
                    decision = decision.with_opinion(result, now())
            return decision

        await self._save(count)

    async def _sum_up(self) -> None:
        summing_up = await sum_up(self.decision, self.context.models.shared)
        if summing_up.error:
            log.warning("The summing-up failed: %s", summing_up.error.code)
        await self._save(lambda decision: decision.with_summing_up(summing_up))

    async def _save(self, edit: Callable[[Decision], Decision]) -> None:
        key = self.decision.key
        self.decision = await self.context.ledger.insist(
            lambda tx: _change(self.context, tx, key, edit)
        )
