import asyncio
from functools import partial

import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from core.ledger import counters
from core.ledger.opening import open_ledger
from tests.core.ledger.storing import read, sqlite_only, write


async def values(settings, *names):
    """As another process sees them."""
    async with open_ledger(settings) as other:
        return [await read(other, counters.value_of, name, 0) for name in names]


async def test_a_write_that_fails_undoes_only_itself(ledger, settings):
    followed = []

    async def count(tx, name):
        await counters.add(tx, name, 1)
        tx.after_commit.append(partial(followed.append, name))
        if name == "b":
            await tx.execute(text("SELECT no_such_column"))

    await asyncio.gather(*(write(ledger, count, name) for name in "abc"), return_exceptions=True)

    assert await values(settings, *"abc") == [1, 0, 1]
    assert sorted(followed) == ["a", "c"]


async def test_a_write_is_seen_by_nobody_before_its_end_and_undone_if_cancelled(ledger):
    written = asyncio.Event()

    async def stall(tx):
        await counters.add(tx, "a", 1)
        written.set()
        await asyncio.Event().wait()

    writing = asyncio.create_task(write(ledger, stall))
    await written.wait()
    assert await read(ledger, counters.value_of, "a", 0) == 0

    writing.cancel()
    assert await write(ledger, counters.add, "a", 5) == 5


async def test_a_name_is_locked_even_before_a_row_has_it(ledger):
    async def add_if_absent(tx):
        await tx.lock("a")
        if not await counters.value_of(tx, "a", 0):
            await counters.add(tx, "a", 1)

    await asyncio.gather(*(write(ledger, add_if_absent) for _ in range(10)))

    assert await read(ledger, counters.value_of, "a", 0) == 1


@sqlite_only
async def test_writes_that_come_together_share_one_full_commit(ledger, settings):
    writer, sent = ledger.database.writer, []
    writer.driver.set_trace_callback(sent.append)

    await asyncio.gather(*(write(ledger, counters.add, "a", 1) for _ in range(50)))

    assert sent.count("COMMIT") == 1 and await values(settings, "a") == [50]
    assert writer.run_sql("PRAGMA synchronous") == [(2,)]


@sqlite_only
async def test_when_a_full_disk_drops_a_shared_commit_every_writer_hears_of_it(ledger, settings):
    writer = ledger.database.writer
    writer.run_sql("PRAGMA max_page_count = 1")  # no more than it has

    async def overfill(tx):
        await tx.execute(text("INSERT INTO counters VALUES (hex(zeroblob(100000)), 0, 0)"))

    before, full, after = await asyncio.gather(
        write(ledger, counters.add, "before", 1),
        write(ledger, overfill),
        write(ledger, counters.add, "after", 1),
        return_exceptions=True,
    )

    assert isinstance(before, OperationalError) and "full" in str(before) and full is before
    assert after == 1 and await values(settings, "before", "after") == [0, 1]


@sqlite_only
async def test_a_write_gives_up_on_a_file_that_stays_locked(settings, monkeypatch):
    monkeypatch.setattr("core.ledger.sqlite.BUSY_SECONDS", 0)
    async with open_ledger(settings) as ledger, open_ledger(settings) as other:
        async with other.write():
            with pytest.raises(OperationalError, match="locked"):
                await write(ledger, counters.add, "a", 1)

        assert await write(ledger, counters.add, "a", 1) == 1


@pytest.mark.parametrize("passes", range(1, 40, 3))
async def test_a_write_cancelled_at_any_moment_leaves_the_ledger_usable(ledger, passes):
    others = asyncio.gather(write(ledger, counters.add, "b", 1), return_exceptions=True)
    cancelled = asyncio.create_task(write(ledger, counters.add, "a", 1))
    for _ in range(passes):
        await asyncio.sleep(0)
    cancelled.cancel()
    [outcome] = await others
    await asyncio.gather(cancelled, return_exceptions=True)

    assert await write(ledger, counters.add, "b", 0) == (outcome == 1)


async def test_a_long_read_keeps_nothing_else_waiting(ledger):
    long_count = text(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000)"
        " SELECT count(*) FROM n"
    )
    reading = asyncio.create_task(read(ledger, lambda tx: tx.execute(long_count)))
    await asyncio.sleep(0)

    assert not reading.done()
    assert (await reading).scalar() == 300000
