"""Numbers that only go up: record numbers, and what has been spent in a period."""

from typing import Literal

from sqlalchemy import Executable, bindparam, case, select

from core.ledger.database import Insert, Quick, Transaction
from core.ledger.tables import counters
from core.records import Scope

Series = Literal["decision", "plan"]

_VALUE = Quick(
    select(counters.c.value).filter_by(name=bindparam("name"), period=bindparam("period"))
)


async def next_number(tx: Transaction, series: Series, scope: Scope) -> int:
    """The workspace's next number. Clearing history never gives one back."""
    return await add(tx, series_name(series, scope), 1)


async def last_numbers(tx: Transaction, series: Series) -> dict[Scope, int]:
    """Every workspace that has numbered something, as a scope without a channel, in order."""
    query = select(counters.c.name, counters.c.value).where(counters.c.name.like(f"{series}/%"))
    rows = sorted((name.split("/", 2), value) for name, value in await tx.execute(query))
    return {
        Scope(platform=platform, workspace=workspace, channel=""): value
        for (_, platform, workspace), value in rows
    }


def series_name(series: Series, scope: Scope) -> str:
    return f"{series}/{scope.platform}/{scope.workspace}"


async def value_of(tx: Transaction, name: str, period: int) -> int:
    """Takes no lock, so it cannot be part of a deadlock."""
    return await tx.value(_VALUE, name=name, period=period) or 0


async def add(tx: Transaction, name: str, amount: int, period: int = 0) -> int:
    """Add to a counter and return it. A new period starts again from zero."""
    value: int = await tx.value(_adding, name=name, period=period, value=amount)
    return value


@Quick
def _adding(insert: Insert) -> Executable:
    row = insert(counters)
    so_far = case((counters.c.period == row.excluded.period, counters.c.value), else_=0)
    changes = {"period": row.excluded.period, "value": so_far + row.excluded.value}
    upsert = row.on_conflict_do_update(index_elements=["name"], set_=changes)
    return upsert.returning(counters.c.value)
