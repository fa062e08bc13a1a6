"""The shared queue with the real worker, and jobs that wait until the test lets them end."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from core.jobs.fairness import FairSlots
from core.jobs.postgres import PostgresQueue
from core.jobs.worker import Handler, Worker
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from core.metrics import Metrics
from tests.rig.postgres import Cable, run_sql

DRAW = Job("draw", "card", "slack", "T1")
THINK = Job("think", "question", "slack", "T1")


class Replica:
    def __init__(self, ledger, takeover):
        self.ledger, self.queue = ledger, PostgresQueue(ledger, {"think"}, takeover)
        self.started, self.cancelled = asyncio.Queue(), asyncio.Event()
        self._endings = defaultdict(lambda: asyncio.Semaphore(0))

    async def start(self, platform):
        handlers = {
            kind: Handler(self._run, self._run, kind == "think") for kind in ("draw", "think")
        }
        worker = Worker(self.ledger, handlers, FairSlots(1), Metrics(), pauses=(0.05,))
        await self.queue.start(worker.work, [platform])

    async def request(self, *jobs):
        async with self.ledger.write() as tx:
            for job in jobs:
                await self.queue.request(tx, job)

    def end(self, job):
        self._endings[job].release()

    async def _run(self, job):
        self.started.put_nowait(job)
        try:
            await self._endings[job].acquire()
        except asyncio.CancelledError:
            self.cancelled.set()
            raise


@pytest.fixture
async def replica(url):
    """Starts one. Unless a test shortens the takeover, nothing that it sees is due to one."""
    async with AsyncExitStack() as running:

        async def start(platform="slack", through=url, takeover=3600):
            opening = open_ledger(LedgerSettings(database_url=through), serving=True)
            replica = Replica(await running.enter_async_context(opening), takeover)
            running.push_async_callback(replica.queue.drain, 0)
            await replica.start(platform)
            return replica

        yield start


async def rows_in(url, *tables):
    return [len(await run_sql(url, f"TABLE {table}")) for table in tables]


async def test_requests_merge_into_one_entry_and_one_more_run(replica, url):
    one = await replica()
    await one.request(DRAW)
    await one.started.get()
    await one.request(DRAW, DRAW)
    assert await rows_in(url, "jobs", "pgqueuer") == [1, 1]

    one.end(DRAW)
    await one.started.get()
    one.end(DRAW)
    await one.queue.drain(60)

    assert one.started.empty() and await rows_in(url, "jobs", "pgqueuer") == [0, 0]


async def test_a_request_that_is_rolled_back_leaves_no_entry(replica, url):
    one = await replica()
    with pytest.raises(ZeroDivisionError):
        async with one.ledger.write() as tx:
            await one.queue.request(tx, DRAW)
            raise ZeroDivisionError

    assert await rows_in(url, "jobs", "pgqueuer") == [0, 0]


async def test_a_replica_takes_only_the_jobs_of_its_platforms(replica):
    on_slack, for_discord = await replica("slack"), replace(DRAW, subject="d", platform="discord")
    await on_slack.request(for_discord, DRAW)

    assert await on_slack.started.get() == DRAW
    assert await (await replica("discord")).started.get() == for_discord


async def test_a_backlog_for_the_model_holds_up_neither_cards_nor_other_workspaces(replica):
    one, quiet = await replica(), replace(THINK, workspace="T2")
    await one.request(*(replace(THINK, subject=str(number)) for number in range(100)), quiet, DRAW)
    first = await one.started.get()
    others = [await one.started.get()]
    thinking, *_ = (job for job in (first, *others) if job != DRAW)
    assert DRAW in (first, *others)

    one.end(thinking)
    one.end(await one.started.get())
    assert await one.started.get() == quiet


async def test_a_draining_replica_draws_its_last_cards_but_starts_no_new_thinking(replica):
    one = await replica()
    await one.request(THINK)
    await one.started.get()
    draining = asyncio.create_task(one.queue.drain(60))
    later = replace(THINK, subject="later")
    await one.request(later, DRAW)
    one.end(THINK)

    assert await one.started.get() == DRAW
    one.end(DRAW)
    await draining
    assert await (await replica()).started.get() == later


async def test_what_a_stopping_replica_cannot_finish_passes_on_at_once(replica):
    one = await replica()
    await one.request(THINK)
    await one.started.get()
    two = await replica()

    await one.queue.drain(0)

    assert one.cancelled.is_set() and await two.started.get() == THINK


async def test_a_job_runs_on_through_a_lost_connection_and_new_ones_follow(replica, url):
    async with Cable(url) as cable:
        one = await replica(through=cable.url)
        await one.request(THINK)
        await one.started.get()
        cable.cut()
        one.end(THINK)
        await (await replica("discord")).request(DRAW)
        cable.mend()

        assert await one.started.get() == DRAW
        one.end(DRAW)
        await one.queue.drain(60)

    assert one.started.empty() and await rows_in(url, "jobs", "pgqueuer") == [0, 0]


@pytest.mark.slow
async def test_a_replica_that_returns_too_late_lets_go_of_its_job(replica, url):
    async with Cable(url) as cable:
        one = await replica(through=cable.url, takeover=1)
        await one.request(THINK)
        await one.started.get()
        cable.cut()
        two = await replica(takeover=1)
        assert await two.started.get() == THINK

        cable.mend()
        await one.cancelled.wait()
        await one.queue.drain(0)

    assert not two.cancelled.is_set()


async def test_the_queues_log_is_pruned(replica, url):
    one = await replica()
    await one.request(DRAW)
    await one.started.get()
    one.end(DRAW)
    await one.queue.drain(60)
    assert await rows_in(url, "pgqueuer_log") != [0]

    await (await replica()).queue.drain(60)

    assert await rows_in(url, "pgqueuer_log") == [0]
