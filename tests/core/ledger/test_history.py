import pytest

from core.council.decision import Decision
from core.ledger import decisions, history
from core.ledger.history import Selection
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from core.records import TERMINAL

HERE = Selection(TERMINAL)


@pytest.fixture
async def ledger(migrated_home, monkeypatch):
    """Seven decisions, which take several batches."""
    monkeypatch.setattr(history, "_BATCH", 3)
    async with open_ledger(LedgerSettings()) as ledger:
        async with ledger.write() as tx:
            for seq in range(1, 8):
                decision = Decision(**TERMINAL.model_dump(), seq=seq, question="Go?")
                await decisions.add(tx, decision, None)
        yield ledger


async def test_batches_cover_the_history_oldest_first(ledger):
    seen = []
    async for batch in history.batches(ledger, HERE):
        seen.append([each.seq for each in batch])
    assert seen == [[1, 2, 3], [4, 5, 6], [7]]


async def test_clearing_goes_on_until_all_that_was_counted_is_gone(ledger):
    async with ledger.read() as tx:
        clearing = await history.plan_clearing(tx, TERMINAL)
    assert clearing.count == await history.clear(ledger, TERMINAL, clearing) == 7
    assert await history.clear(ledger, TERMINAL, clearing) == 0


async def test_a_page_is_read_from_an_index_in_order(ledger):
    queries = []
    async with ledger.write() as tx:
        tx.connection.driver.set_trace_callback(queries.append)
        await history.older(tx, HERE, 2, than=5)
        await history.newer(tx, HERE, 2, than=1)
        await history.older(tx, Selection(TERMINAL.but(channel="")), 2)
        await history.of_asker(tx, TERMINAL, "U1", 2)
        assert len(queries) == 4
        for sql in queries.copy():
            [(*_, step)] = tx.connection.run_sql(f"EXPLAIN QUERY PLAN {sql}")
            assert step.startswith("SEARCH decisions USING INDEX")
