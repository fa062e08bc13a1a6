"""Many decisions at once: paging, searching and clearing.

Pages are found by number and never by offset, so they cost the same however long the history is,
and a new vote does not shift them.
"""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, delete, func, select

from core.council.decision import Decision
from core.council.history import Clearing, Page
from core.ledger import working_notes
from core.ledger.database import Ledger, Transaction
from core.ledger.decisions import folded
from core.ledger.tables import decisions, in_scope, in_workspace, jobs, plans
from core.records import Scope

_BATCH = 200
"""Rows to a transaction in long work, between which other people get their turn."""

_STREAMED = 20

_BODY = select(decisions.c.body)


@dataclass(frozen=True)
class Selection:
    """A channel's decisions that hold all the words. Without a channel, its whole workspace's."""

    scope: Scope
    words: str = ""

    @property
    def condition(self) -> ColumnElement[bool]:
        place = in_scope if self.scope.channel else in_workspace
        words = folded(self.words).split()
        holds = (decisions.c.search.contains(word, autoescape=True) for word in words)
        return and_(place(decisions, self.scope), *holds)


async def older(tx: Transaction, selection: Selection, size: int, than: int | None = None) -> Page:
    query = _BODY.where(selection.condition, *([] if than is None else [decisions.c.seq < than]))
    found = await tx.records(Decision, query.order_by(decisions.c.seq.desc()).limit(size + 1))
    return Page(found[:size], has_newer=than is not None, has_older=len(found) > size)


async def newer(tx: Transaction, selection: Selection, size: int, than: int) -> Page:
    found = await _after(tx, selection, than, size + 1)
    if len(found) <= size:
        return await older(tx, selection, size)
    return Page(found[:size][::-1], has_newer=True, has_older=True)


async def numbered(tx: Transaction, selection: Selection, seq: int) -> Decision | None:
    return await tx.record(Decision, _BODY.where(selection.condition, decisions.c.seq == seq))


async def since(
    tx: Transaction, selection: Selection, seq: int, also: Collection[int]
) -> list[Decision]:
    """Oldest first: the decisions of the numbers in `also`, then some of those after `seq`."""
    query = _BODY.where(selection.condition, decisions.c.seq.in_(also)).order_by(decisions.c.seq)
    earlier = await tx.records(Decision, query.where(decisions.c.seq <= seq)) if also else []
    return earlier + await _after(tx, selection, seq, _STREAMED)


async def of_asker(tx: Transaction, scope: Scope, asker: str, limit: int) -> list[Decision]:
    """One person's latest decisions from every channel of the workspace."""
    query = _BODY.where(in_workspace(decisions, scope), decisions.c.asker == asker)
    return await tx.records(Decision, query.order_by(decisions.c.seq.desc()).limit(limit))


async def batches(ledger: Ledger, selection: Selection) -> AsyncIterator[list[Decision]]:
    """All of the selection, oldest first. The ledger is free while a batch is in use."""
    last = 0
    while True:
        async with ledger.read() as tx:
            batch = await _after(tx, selection, last, _BATCH)
        if not batch:
            return
        yield batch
        last = batch[-1].seq


async def plan_clearing(tx: Transaction, scope: Scope) -> Clearing:
    here = in_scope(decisions, scope)
    last_seq = (await tx.execute(select(func.max(decisions.c.seq)).where(here))).scalar() or 0
    at_work = select(decisions.c.seq).where(here, decisions.c.key.in_(select(jobs.c.subject)))
    spared = tuple((await tx.execute(at_work)).scalars())
    reviews = tuple(each.seq for each in await reviews_in_use(tx, here))
    clearing = Clearing(count=0, last_seq=last_seq, spared=spared, reviews=reviews)
    return clearing.but(count=await _count_covered(tx, scope, clearing))


async def reviews_in_use(tx: Transaction, among: ColumnElement[bool]) -> list[Decision]:
    """Those decisions that review a plan which is still in the ledger."""
    found = await tx.records(Decision, _BODY.where(among, decisions.c.body.contains('"plan":{')))
    reviewed = plans.c.key.in_({each.plan.key for each in found if each.plan})
    live = set((await tx.execute(select(plans.c.key).where(reviewed))).scalars())
    return [each for each in found if each.plan and each.plan.key in live]


async def _count_covered(tx: Transaction, scope: Scope, clearing: Clearing) -> int:
    counted = await tx.execute(select(func.count()).where(_covered(scope, clearing)))
    count: int = counted.scalar_one()
    return count


async def clear(ledger: Ledger, scope: Scope, clearing: Clearing) -> int | None:
    """Delete the decisions with their working notes, and return how many went.

    Deletes nothing, and returns None, if an import has filled old numbers since they were counted.
    """
    some = select(decisions.c.key).where(_covered(scope, clearing)).limit(_BATCH)
    deletion = delete(decisions).where(decisions.c.key.in_(some)).returning(decisions.c.key)
    deleted = 0
    while True:
        async with ledger.write() as tx:
            if not deleted and await _count_covered(tx, scope, clearing) > clearing.count:
                return None
            keys = list((await tx.execute(deletion)).scalars())
            await working_notes.remove_all(tx, keys)
        if not keys:
            return deleted
        deleted += len(keys)


async def _after(tx: Transaction, selection: Selection, seq: int, limit: int) -> list[Decision]:
    query = (
        _BODY.where(selection.condition, decisions.c.seq > seq)
        .order_by(decisions.c.seq)
        .limit(limit)
    )
    return await tx.records(Decision, query)


def _covered(scope: Scope, clearing: Clearing) -> ColumnElement[bool]:
    unspared = decisions.c.seq.not_in(clearing.spared + clearing.reviews)
    return and_(in_scope(decisions, scope), decisions.c.seq <= clearing.last_seq, unspared)
