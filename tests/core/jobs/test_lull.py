import asyncio
from itertools import count

from core.jobs.lull import Lull


async def test_a_job_waits_until_the_event_loop_has_little_to_do(monkeypatch):
    passes_worked = 0
    monkeypatch.setattr("core.jobs.lull.thread_time", lambda: passes_worked)
    monkeypatch.setattr("core.jobs.lull.monotonic", lambda: 0)

    async def work():
        nonlocal passes_worked
        for _ in range(20):
            passes_worked += 1
            await asyncio.sleep(0)

    working = asyncio.create_task(work())
    await Lull().wait()

    assert passes_worked == 20
    await working


async def test_jobs_start_in_order_on_a_loop_that_stays_busy(monkeypatch):
    monkeypatch.setattr("core.jobs.lull.thread_time", count().__next__)
    monkeypatch.setattr("core.jobs.lull.monotonic", count(step=0.1).__next__)
    lull, started = Lull(), []

    async def job(number):
        await lull.wait()
        started.append(number)

    await asyncio.gather(*map(job, range(5)))

    assert started == [0, 1, 2, 3, 4]
