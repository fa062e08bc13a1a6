"""Giving imported records their numbers: their own where those are free, else new ones."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from sqlalchemy import select

from core.archive.entries import CounterEntry
from core.council.decision import Decision
from core.ledger import counters, tables
from core.ledger.counters import Series
from core.ledger.database import Transaction
from core.method.review import PostedPlan
from core.records import Scope

NUMBERED = {"decision": tables.decisions, "plan": tables.plans}


class Claim(NamedTuple):
    """The number that a record had, or 0 if it had none."""

    platform: str
    workspace: str
    key: str
    seq: int

    @classmethod
    def of(cls, record: Decision | PostedPlan) -> Self:
        return cls(record.platform, record.workspace, record.key, record.seq)

    @property
    def place(self) -> tuple[str, str]:
        return (self.platform, self.workspace)


async def number_records(
    tx: Transaction, series: Series, claims: Sequence[Claim], floors: Sequence[CounterEntry]
) -> dict[str, int]:
    """Numbers by key, for the claims and for what the ledger has. The counters move past them."""
    floors = [floor for floor in floors if floor.series == series]
    places = {(each.platform, each.workspace) for each in floors} | {c.place for c in claims}
    names = {place: _counter_name(series, *place) for place in sorted(places)}
    # Writing to the counters first makes a running bot wait, so that no number is given twice.
    counted = {place: await counters.add(tx, name, 0) for place, name in names.items()}

    table = NUMBERED[series]
    query = select(table.c.platform, table.c.workspace, table.c.key, table.c.seq)
    held = [Claim(*row) for row in await tx.execute(query)]
    numbers = {each.key: each.seq for each in held}
    taken = {(each.place, each.seq) for each in held}
    new = [claim for claim in claims if claim.key not in numbers]

    last = dict(counted)
    for floor in floors:
        place = (floor.platform, floor.workspace)
        last[place] = max(last[place], floor.value)
    for claim in new:
        last[claim.place] = max(last[claim.place], claim.seq)
    for claim in new:
        if claim.seq and (claim.place, claim.seq) not in taken:
            taken.add((claim.place, claim.seq))
            numbers[claim.key] = claim.seq
        else:
            numbers[claim.key] = last[claim.place] = last[claim.place] + 1
    for place, name in names.items():
        await counters.add(tx, name, last[place] - counted[place])
    return numbers


def _counter_name(series: Series, platform: str, workspace: str) -> str:
    return counters.series_name(series, Scope(platform=platform, workspace=workspace, channel=""))
