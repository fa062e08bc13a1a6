"""Running one job to its end: again if it is asked for again, and again if it fails."""

import asyncio
import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain, repeat

from core.jobs.errors import Busy
from core.jobs.fairness import FairSlots
from core.jobs.lull import Lull
from core.jobs.queue import Closing, Work
from core.ledger import jobs
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.ledger.jobs import Job
from core.logs import log_as
from core.metrics import Metrics

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.5, 2, 5, 15, 30, 60, 60)
"""A job gives up when these are spent."""

MOST_FAILURES = 1440
"""Until then, about a day, a job stays open if it cannot tell anyone that it gives up."""


@dataclass(frozen=True)
class Handler:
    run: Work
    """Repeatable: it skips each step whose result is stored."""
    give_up: Work
    """Tells someone that the job has failed for good, or raises."""
    uses_model: bool


@dataclass(frozen=True)
class Worker:
    ledger: Ledger
    handlers: Mapping[str, Handler]
    model_slots: FairSlots
    metrics: Metrics
    pauses: Sequence[float] = RETRY_PAUSES
    lull: Lull = field(default_factory=Lull)

    def __post_init__(self) -> None:
        for kind in self.handlers:  # a series that is born at 1 shows no rise
            self.metrics.job_failures.labels(kind)
            self.metrics.jobs_given_up.labels(kind)

    async def work(self, job: Job, closing: Closing | None = None) -> None:
        log_as(job, job.subject)
        await self.lull.wait()
        generation: int | None = 1
        while generation is not None:
            await self._see_through(job)
            generation = await self._finish(job, generation, closing)

    async def _see_through(self, job: Job) -> None:
        for pause in self._pauses():
            try:
                return await self._run(job)
            except Busy as busy:
                log.info("Job %s waits for a rate limit", job.kind)
                # At random, or every waiting card would come back in the same instant.
                pause = busy.seconds + random.uniform(0, pause)
            except Exception:
                log.exception("Job %s failed", job.kind)
                self.metrics.job_failures.labels(job.kind).inc()
                failures = await self._count_failure(job)
                if failures > len(self.pauses) and await self._give_up(job, failures):
                    return None
            await asyncio.sleep(pause)
        return None

    async def _run(self, job: Job) -> None:
        handler = self.handlers[job.kind]
        async with self.model_slots.slot(job.workspace) if handler.uses_model else nullcontext():
            await handler.run(job)

    async def _count_failure(self, job: Job) -> int:
        """Stored, so that restarts keep no hopeless job alive. A ledger outage does not count."""
        try:
            async with self.ledger.write() as tx:
                return await jobs.count_failure(tx, job)
        except STORAGE_ERRORS:
            return 0

    async def _give_up(self, job: Job, failures: int) -> bool:
        try:
            await self.handlers[job.kind].give_up(job)
        except Exception:
            log.exception("Job %s could not tell anyone that it fails", job.kind)
            if failures < MOST_FAILURES:
                return False
        log.error("Job %s gave up after %d tries", job.kind, failures)
        self.metrics.jobs_given_up.labels(job.kind).inc()
        return True

    async def _finish(self, job: Job, generation: int, closing: Closing | None) -> int | None:
        pauses = self._pauses()
        while True:
            try:
                async with self.ledger.write() as tx:
                    later = await jobs.finish(tx, job, generation)
                    if later is None and closing:
                        await closing(tx)
                    return later
            except STORAGE_ERRORS:
                log.warning("Job %s is done, but the ledger cannot record that yet", job.kind)
                await asyncio.sleep(next(pauses))

    def _pauses(self) -> Iterator[float]:
        return chain(self.pauses, repeat(self.pauses[-1]))
