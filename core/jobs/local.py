"""The queue of a process that has the ledger to itself: one asyncio task for each open job."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from core.jobs.queue import Work
from core.ledger import jobs
from core.ledger.database import Ledger, Transaction
from core.ledger.jobs import Job


class LocalQueue:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._work: Work | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def request(self, tx: Transaction, job: Job) -> None:
        if await jobs.request(tx, job):
            tx.after_commit.append(partial(self._spawn, job))

    async def start(self, work: Work, platforms: Collection[str]) -> None:
        def begin() -> None:
            self._work = work
            for job in left:
                self._spawn(job)

        # In line with the writes, so that every job is started by exactly one side.
        async with self._ledger.write() as tx:
            left = await jobs.unfinished(tx, platforms)
            tx.after_commit.append(begin)

    async def drain(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.idle()
        self._work = None
        for task in self._tasks:
            task.cancel()
        await self.idle()

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _spawn(self, job: Job) -> None:
        if self._work:
            self._tasks.add(self._task(self._work, job))

    def _task(self, work: Work, job: Job) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work(job))
        task.add_done_callback(self._tasks.discard)
        return task
