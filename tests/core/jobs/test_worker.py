import asyncio
import sqlite3
from contextlib import asynccontextmanager

import pytest
from sqlalchemy.exc import IntegrityError, OperationalError

from core.jobs import worker
from core.jobs.fairness import FairSlots
from core.jobs.local import LocalQueue
from core.jobs.worker import Handler, Worker
from core.ledger import jobs
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.ledger.outage import Outage, PatientLedger
from core.ledger.settings import LedgerSettings
from core.metrics import Metrics

JOB = Job("chore", "subject", "slack", "home")


@pytest.fixture
async def ledger(migrated_home, monkeypatch):
    monkeypatch.setattr("core.ledger.database._SAVE_PAUSES", (0,))
    async with open_ledger(LedgerSettings()) as ledger:
        yield ledger


class Step:
    """Counts its calls. It raises if `fails`, and never returns from call number `hangs_at`."""

    def __init__(self, fails=False, hangs_at=None):
        self.calls, self.fails, self.hangs_at = 0, fails, hangs_at
        self.hanging, self.go_on = asyncio.Event(), asyncio.Event()

    async def __call__(self, job):
        self.calls += 1
        if self.calls == self.hangs_at:
            self.hanging.set()
            await self.go_on.wait()
        if self.fails:
            raise RuntimeError


async def started(ledger, run, give_up=None, platform="slack"):
    handlers = {JOB.kind: Handler(run, give_up, uses_model=True)}
    queue = LocalQueue(ledger)
    await queue.start(Worker(ledger, handlers, FairSlots(1), Metrics(), (0, 0)).work, [platform])
    return queue


async def request(ledger, queue):
    async with ledger.write() as tx:
        await queue.request(tx, JOB)


async def open_jobs(ledger):
    async with ledger.read() as tx:
        return await jobs.count(tx)


async def test_requests_during_a_run_merge_into_one_more(ledger):
    queue = await started(ledger, run := Step(hangs_at=1))
    await request(ledger, queue)
    await run.hanging.wait()
    for _ in range(5):
        await request(ledger, queue)
    run.go_on.set()
    await queue.idle()
    assert (run.calls, await open_jobs(ledger)) == (2, 0)


async def test_a_job_waits_for_its_platform_and_a_restart_keeps_its_failures(ledger):
    queue = await started(ledger, run := Step(fails=True, hangs_at=3))
    await request(ledger, queue)
    await run.hanging.wait()
    await queue.drain(0)
    await (await started(ledger, run, platform="discord")).idle()
    assert (run.calls, await open_jobs(ledger)) == (3, 1)
    await (await started(ledger, run, give_up := Step())).idle()
    assert (run.calls, give_up.calls, await open_jobs(ledger)) == (4, 1, 0)


async def test_a_job_that_can_tell_nobody_stays_open_but_not_for_ever(ledger, monkeypatch):
    monkeypatch.setattr(worker, "MOST_FAILURES", 6)
    queue = await started(ledger, run := Step(fails=True), give_up := Step(fails=True))
    await request(ledger, queue)
    await queue.idle()
    assert (run.calls, give_up.calls, await open_jobs(ledger)) == (6, 4, 0)


async def test_the_server_waits_out_a_full_disk_but_not_a_bad_write(ledger):
    story = []

    @asynccontextmanager
    async def hold():
        story.append("held")
        yield
        story.append("released")

    def failing(kind, times):
        errors = [kind("", None, sqlite3.Error())] * times

        async def save(_):
            if errors:
                raise errors.pop()
            return "saved"

        return save

    patient = PatientLedger(ledger.database, Outage(hold))
    saves = (patient.insist(failing(OperationalError, 9)) for _ in range(2))
    assert await asyncio.gather(*saves) == ["saved"] * 2
    with pytest.raises(IntegrityError):
        await patient.insist(failing(IntegrityError, 9))
    assert story == ["held", "released"]
