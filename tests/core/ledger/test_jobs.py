import asyncio

from core.ledger import jobs
from core.ledger.jobs import Job
from tests.core.ledger.storing import read, write

JOB = Job("draw", "key-1", "slack", "T1")


async def test_of_many_requests_at_once_only_one_is_new(ledger):
    new = await asyncio.gather(*(write(ledger, jobs.request, JOB) for _ in range(10)))

    assert new.count(True) == 1
    assert await read(ledger, jobs.count) == 1


async def test_requests_made_during_a_run_merge_into_one_more_run(ledger):
    for _ in range(3):
        await write(ledger, jobs.request, JOB)

    assert await write(ledger, jobs.finish, JOB, 1) == 3
    assert await write(ledger, jobs.finish, JOB, 3) is None
    assert await read(ledger, jobs.count) == 0


async def test_a_finished_job_is_new_again_with_no_failures(ledger):
    await write(ledger, jobs.request, JOB)
    assert [await write(ledger, jobs.count_failure, JOB) for _ in range(2)] == [1, 2]
    await write(ledger, jobs.finish, JOB, 1)

    assert await write(ledger, jobs.request, JOB)
    assert await write(ledger, jobs.count_failure, JOB) == 1


async def test_the_failures_of_one_run_do_not_count_against_the_next(ledger):
    await write(ledger, jobs.request, JOB)
    await write(ledger, jobs.count_failure, JOB)
    await write(ledger, jobs.request, JOB)

    assert await write(ledger, jobs.finish, JOB, 1) == 2
    assert await write(ledger, jobs.count_failure, JOB) == 1


async def test_unfinished_jobs_are_listed_by_platform(ledger):
    await write(ledger, jobs.request, JOB)
    await write(ledger, jobs.request, Job("draw", "key-2", "discord", "1"))

    assert await read(ledger, jobs.unfinished, ["slack"]) == [JOB]
