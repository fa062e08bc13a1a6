import asyncio
from dataclasses import replace
from datetime import timedelta

from core.jobs.scheduler import Scheduler
from core.ledger import jobs
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.records import now

JOB = Job("close", "poll", "slack", "T1")
HOUR = timedelta(hours=1)


class Requested(list):
    async def request(self, tx, job):
        await jobs.request(tx, job)
        tx.after_commit.append(lambda: self.append(job))


async def release(ledger, at, replicas=1):
    requested = Requested()
    schedulers = [Scheduler(ledger, requested) for _ in range(replicas)]
    for each in schedulers:
        each.start(["slack"])
        await each.stop()
    await asyncio.gather(*(each.release(at) for each in schedulers))
    return requested


async def test_a_job_is_no_work_in_hand_until_its_latest_time_and_outlasts_a_restart(settings):
    async with open_ledger(settings) as ledger, ledger.write() as tx:
        await jobs.schedule(tx, JOB, now() + HOUR)
        await jobs.schedule(tx, JOB, now() + 3 * HOUR)
        await jobs.schedule(tx, replace(JOB, subject="elsewhere", platform="discord"), now())
        assert await jobs.count(tx) == 0
    async with open_ledger(settings) as ledger:
        assert await release(ledger, now() + 2 * HOUR) == []
        assert await release(ledger, now() + 4 * HOUR) == [JOB]
        assert await release(ledger, now() + 5 * HOUR) == []


async def test_replicas_release_each_job_once(ledger):
    due = [replace(JOB, subject=f"{number:03}") for number in range(120)]
    async with ledger.write() as tx:
        for job in due:
            await jobs.schedule(tx, job, now())

    assert sorted(await release(ledger, now(), replicas=3), key=str) == due
