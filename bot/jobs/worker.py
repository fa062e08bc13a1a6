"""Running one job to its end: again if it is asked for again, and again if it fails."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from bot.jobs.fairness import FairSlots
from bot.jobs.queue import Work
from core.ledger import jobs
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.ledger.jobs import Job

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.5, 2, 5, 15, 30, 60, 60)


@dataclass(frozen=True)
class Handler:
    run: Work
    """Repeatable: it skips each step whose result is stored."""
    give_up: Work
    """Tells someone that the job has failed for good."""
    uses_model: bool


@dataclass(frozen=True)
class Worker:
    ledger: Ledger
    handlers: Mapping[str, Handler]
    model_slots: FairSlots
    pauses: Sequence[float] = RETRY_PAUSES

    async def work(self, job: Job) -> None:
        generation: int | None = 1
        failures = 0
        while generation is not None:
            try:
                await self._attempt(job, giving_up=failures > len(self.pauses))
                async with self.ledger.write() as tx:
                    generation = await jobs.finish(tx, job, generation)
                failures = 0
            except Exception:
                log.exception("Job %s %s failed", job.kind, job.subject)
                failures = await self._count_failure(job, failures)
                await asyncio.sleep(self.pauses[min(failures, len(self.pauses)) - 1])

    async def _attempt(self, job: Job, *, giving_up: bool) -> None:
        handler = self.handlers[job.kind]
        if giving_up:
            log.error("Giving up job %s %s", job.kind, job.subject)
            await handler.give_up(job)
            return
        async with self.model_slots.slot(job.workspace) if handler.uses_model else nullcontext():
            await handler.run(job)

    async def _count_failure(self, job: Job, so_far: int) -> int:
        """The count is stored, so that restarts do not keep a hopeless job alive."""
        try:
            async with self.ledger.write() as tx:
                return max(await jobs.count_failure(tx, job), so_far + 1)
        except STORAGE_ERRORS:
            return so_far + 1
