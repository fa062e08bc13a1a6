"""Short ways to put things into a ledger and look at them."""

import pytest

from core.council.decision import Decision
from core.ledger import counters, decisions
from core.records import Scope

HERE = Scope(platform="slack", workspace="T1", channel="C1")

sqlite_only = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
postgres_only = pytest.mark.parametrize("settings", ["postgres"], indirect=True)


async def store(ledger, question="Ship it?", scope=HERE, delivery=None, **fields):
    async with ledger.write() as tx:
        seq = await counters.next_number(tx, "decision", scope)
        decision = Decision(**scope.model_dump(), seq=seq, question=question, **fields)
        await decisions.add(tx, decision, delivery)
    return decision


async def read(ledger, query, *args):
    async with ledger.read() as tx:
        return await query(tx, *args)


async def write(ledger, change, *args):
    async with ledger.write() as tx:
        return await change(tx, *args)
