"""Handing scheduled jobs to the queue when their time comes."""

import asyncio
import logging
from collections.abc import Collection
from datetime import datetime

from core.jobs.queue import Requests
from core.ledger import jobs
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.records import now

log = logging.getLogger(__name__)

_TICK_SECONDS = 1
_PAUSE_AFTER_FAILURE = 10


class Scheduler:
    """Every replica runs one. A job leaves the schedule and joins the queue in one transaction."""

    def __init__(self, ledger: Ledger, queue: Requests) -> None:
        self._ledger, self._queue = ledger, queue
        self._platforms: Collection[str] = ()
        self._ticking: asyncio.Task[None] | None = None

    def start(self, platforms: Collection[str]) -> None:
        self._platforms = platforms
        self._ticking = self._ticking or asyncio.create_task(self._tick())

    async def stop(self) -> None:
        if self._ticking:
            self._ticking.cancel()
            await asyncio.wait([self._ticking])

    async def release(self, at: datetime) -> None:
        """Request every job that is due by then."""
        while await self._any_due(at):
            async with self._ledger.write() as tx:
                if not (taken := await jobs.take_due(tx, self._platforms, at)):
                    return  # another replica has them
                for job in taken:
                    await self._queue.request(tx, job)

    async def _any_due(self, at: datetime) -> bool:
        async with self._ledger.read() as tx:
            return await jobs.any_due(tx, self._platforms, at)

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            try:
                await self.release(now())
            except Exception as error:
                unexpected = not isinstance(error, STORAGE_ERRORS)
                log.warning("Scheduled jobs wait (%s)", type(error).__name__, exc_info=unexpected)
                await asyncio.sleep(_PAUSE_AFTER_FAILURE)
