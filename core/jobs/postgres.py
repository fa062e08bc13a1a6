"""The queue of replicas that share a PostgreSQL ledger.

Each open job has one entry in PgQueuer, written and removed in the transactions that open and
close the job. A replica holds an entry by renewing its heartbeat, and anyone may take one whose
heartbeat has stopped. Replicas take whatever is ready, so that waiting for the model happens in
their workers, where workspaces take turns and no card waits.

PgQueuer's own run loop is not used: it ends with its connection, and deletes what it cancels.
"""

import asyncio
import json
import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple
from datetime import timedelta
from functools import partial
from time import monotonic
from uuid import uuid4

from pgqueuer import Job as Entry
from pgqueuer import Queries
from pgqueuer.domain.types import JobId, QueueEntrypoint, QueueManagerId
from pgqueuer.ports.repository import EntrypointExecutionParameter

from core.jobs.queue import Runner
from core.ledger import jobs
from core.ledger.database import STORAGE_ERRORS, Ledger, Transaction
from core.ledger.jobs import Job
from core.ledger.postgres import PostgresDatabase, queue_in

log = logging.getLogger(__name__)

_BATCH = 10
_BEATS_PER_TAKEOVER = 6
_RECONNECT_SECONDS = 1
_PARTING_SECONDS = 2
_NEVER = timedelta(days=36500)
_UNLIMITED = EntrypointExecutionParameter(concurrency_limit=0)


class PostgresQueue:
    def __init__(self, ledger: Ledger, model_kinds: Collection[str], takeover: float) -> None:
        assert isinstance(ledger.database, PostgresDatabase)
        self._database, self._model_kinds, self._takeover = ledger.database, model_kinds, takeover
        self._id = QueueManagerId(uuid4())
        self._platforms: Collection[str] = ()
        self._held: dict[JobId, tuple[Entry, asyncio.Task[None]]] = {}
        self._news = asyncio.Event()
        self._tending: asyncio.Task[None] | None = None
        self._draining = self._out_of_time = False

    async def request(self, tx: Transaction, job: Job) -> None:
        if await jobs.request(tx, job):
            lane = _lane(job.platform, job.kind in self._model_kinds)
            async with queue_in(tx) as queue:
                await queue.enqueue(lane, json.dumps(astuple(job)).encode())

    async def start(self, work: Runner, platforms: Collection[str]) -> None:
        self._platforms = platforms
        self._tending = asyncio.create_task(self._tend(work))

    async def drain(self, seconds: float) -> None:
        """Goes on taking the jobs that need no model, so that the last verdicts are drawn."""
        if self._tending is None:
            return
        self._draining = True
        self._news.set()
        await asyncio.wait([self._tending], timeout=seconds)
        # Asked before it is cancelled, or entries that it is taking just now would be left taken.
        self._out_of_time = True
        self._news.set()
        await asyncio.wait([self._tending], timeout=_PARTING_SECONDS)
        unfinished = list(self._held.values())
        tasks = [self._tending, *(task for _, task in unfinished)]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await self._hand_back([entry for entry, _ in unfinished])

    async def _tend(self, work: Runner) -> None:
        """Until drained. Jobs in hand run on while the connection is away."""
        while not self._out_of_time:
            try:
                async with self._database.own_queue(self._news.set) as queue:
                    await self._take_jobs(queue, work)
                return
            except Exception:
                if self._draining and not self._held:
                    return
                log.exception("The job queue cannot reach PostgreSQL; trying again")
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _take_jobs(self, queue: Queries, work: Runner) -> None:
        beat = self._takeover / _BEATS_PER_TAKEOVER
        next_beat = connected = monotonic()
        while not self._out_of_time:
            self._news.clear()
            was_idle = not self._held
            if monotonic() >= next_beat:
                await self._beat(queue)
                next_beat = monotonic() + beat
            # After an outage every heartbeat is old, so the others get time to renew theirs.
            settled = monotonic() > connected + 2 * beat + _RECONNECT_SECONDS
            dead_after = timedelta(seconds=self._takeover) if settled else _NEVER
            if await self._take(queue, work, dead_after):
                continue
            if self._draining and was_idle:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(next_beat - monotonic()):
                    await self._news.wait()

    async def _take(self, queue: Queries, work: Runner, dead_after: timedelta) -> bool:
        lanes = self._lanes(with_model=not self._draining)
        entries = await queue.dequeue(
            _BATCH, dict.fromkeys(lanes, _UNLIMITED), self._id, None, dead_after
        )
        for entry in entries:
            if entry.id not in self._held:
                job = Job(*json.loads(entry.payload or b""))
                task = asyncio.ensure_future(work(job, partial(_remove, entry)))
                task.add_done_callback(partial(self._forget, entry.id))
                self._held[entry.id] = entry, task
        return bool(entries)

    async def _beat(self, queue: Queries) -> None:
        """Renew our entries, and stop the jobs that were taken over while we were silent."""
        if held := dict(self._held):
            await queue.update_heartbeat(list(held))
            taken = await queue.driver.fetch(
                f"SELECT id FROM {queue.qbq.qualified.queue_table}"
                " WHERE id = ANY($1) AND queue_manager_id = $2",
                list(held),
                self._id,
            )
            for lost in held.keys() - {row["id"] for row in taken}:
                held[lost][1].cancel()
        await queue.clear_queue_log(list(self._lanes(with_model=True)))

    async def _hand_back(self, entries: list[Entry]) -> None:
        """Spare the other replicas the wait for a takeover, if the database can be reached."""
        if not entries:
            return
        with suppress(*STORAGE_ERRORS):
            async with (
                asyncio.timeout(_PARTING_SECONDS),
                self._database.own_queue(self._news.set) as queue,
            ):
                for entry in entries:
                    await queue.retry_job(entry, timedelta(0), None)
                await queue.driver.notify(queue.qbe.settings.channel, "")

    def _forget(self, entry: JobId, _: object) -> None:
        del self._held[entry]
        if self._draining:
            self._news.set()

    def _lanes(self, with_model: bool) -> list[QueueEntrypoint]:
        uses = {False, with_model}
        return [_lane(platform, uses_model) for platform in self._platforms for uses_model in uses]


def _lane(platform: str, uses_model: bool) -> QueueEntrypoint:
    return QueueEntrypoint(f"{platform}/{'model' if uses_model else 'chat'}")


async def _remove(entry: Entry, tx: Transaction) -> None:
    async with queue_in(tx) as queue:
        await queue.log_jobs([(entry, "successful", None)])
