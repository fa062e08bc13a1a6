"""Many decisions at once: paging, searching and clearing.

Pages are found by number and never by offset, so they cost the same however long the history is,
and a new vote does not shift them.
"""

from calendar import timegm
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, and_, asc, delete, desc, func, select

from core.council.decision import Decision
from core.council.history import NO_FILTERS, Clearing, Filters, Page
from core.ledger import polls, working_notes
from core.ledger.database import Ledger, Transaction
from core.ledger.decision_columns import folded
from core.ledger.plans import latest as latest_plans
from core.ledger.tables import decisions, in_scope, in_workspace, jobs, plans, within
from core.method.review import PostedPlan
from core.records import Scope

_BATCH = 200
"""Rows to a transaction in long work, between which other people get their turn."""

_STREAMED = 20
_LATELY = 5000
_DAY = 86400

_BODY = select(decisions.c.body)

_Order = Callable[[ColumnElement[Any]], ColumnElement[Any]]


@dataclass(frozen=True)
class Selection:
    """A channel's records that pass the filters. Without a channel, its whole workspace's."""

    scope: Scope
    filters: Filters = NO_FILTERS

    @property
    def condition(self) -> ColumnElement[bool]:
        filters, column = self.filters, decisions.c
        wanted = {
            column.verdict: filters.verdict,
            column.turned_out: filters.outcome,
            column.label: folded(filters.label),
        }
        equal = (each == str(value) for each, value in wanted.items() if value)
        return and_(*equal, self.shared_condition(decisions, column.asker))

    def shared_condition(self, table: Table, person: Column[str]) -> ColumnElement[bool]:
        """The filters that plans can pass too."""
        filters, conditions = self.filters, [within(table, self.scope)]
        if filters.asker:
            # As an expression, so that the index by asker, which lacks the rest, is not used.
            conditions.append(person + "" == filters.asker)
        if filters.since:
            conditions.append(table.c.created_at >= timegm(filters.since.timetuple()))
        if filters.until:
            conditions.append(table.c.created_at < timegm(filters.until.timetuple()) + _DAY)
        # The longest first: it is likely to be the rarest, and so spares looking for the others.
        words = sorted(folded(filters.words).split(), key=len, reverse=True)
        return and_(*conditions, *(table.c.search.contains(x, autoescape=True) for x in words))


async def older(tx: Transaction, selection: Selection, size: int, than: int | None = None) -> Page:
    before = [] if than is None else [decisions.c.seq < than]
    found = await _first(tx, selection, size + 1, desc, *before)
    return Page(found[:size], has_newer=than is not None, has_older=len(found) > size)


async def older_plans(
    tx: Transaction, selection: Selection, limit: int, than: int | None = None
) -> list[PostedPlan]:
    if not selection.filters.can_match_plans:
        return []
    before = [] if than is None else [plans.c.seq < than]
    wanted = selection.shared_condition(plans, plans.c.author)
    return await latest_plans(tx, limit, wanted, *before)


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


async def askers(tx: Transaction, scope: Scope, limit: int) -> set[str]:
    """The latest people to ask in the channel, and the latest to post a plan there."""
    people: set[str] = set()
    for person in (decisions.c.asker, plans.c.author):
        query = select(person).where(in_scope(person.table, scope), person != "")
        latest = await tx.execute(query.order_by(person.table.c.seq.desc()).limit(_LATELY))
        people.update(list(dict.fromkeys(latest.scalars()))[:limit])
    return people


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
            await polls.remove_votes(tx, keys)
        if not keys:
            return deleted
        deleted += len(keys)


async def _after(tx: Transaction, selection: Selection, seq: int, limit: int) -> list[Decision]:
    return await _first(tx, selection, limit, asc, decisions.c.seq > seq)


async def _first(
    tx: Transaction, selection: Selection, limit: int, order: _Order, *more: ColumnElement[bool]
) -> list[Decision]:
    seq = decisions.c.seq
    if selection.filters == NO_FILTERS:
        query = _BODY.where(selection.condition, *more).order_by(order(seq)).limit(limit)
        return await tx.records(Decision, query)
    # The numbers are found first, in the index that holds all that is filtered. Across channels
    # it is not in their order, and `+ 0` keeps SQLite from preferring one that is.
    numbers = select(seq).where(selection.condition, *more).correlate(None).limit(limit)
    numbers = numbers.order_by(order(seq if selection.scope.channel else seq + 0))
    query = _BODY.where(in_workspace(decisions, selection.scope), seq.in_(numbers))
    return await tx.records(Decision, query.order_by(order(seq)))


def _covered(scope: Scope, clearing: Clearing) -> ColumnElement[bool]:
    unspared = decisions.c.seq.not_in(clearing.spared + clearing.reviews)
    return and_(in_scope(decisions, scope), decisions.c.seq <= clearing.last_seq, unspared)
