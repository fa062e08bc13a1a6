"""Deleting what is old, in transactions short enough for votes to go on between them."""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import datetime

from sqlalchemy import Column, ColumnElement, and_, delete, select

from core.ledger import history, tables, working_notes
from core.ledger.database import Ledger
from core.ledger.working_notes import WorkingNote

BATCH = 200

_NOTES = tables.working_notes
_AT_WORK = select(tables.jobs.c.subject)


async def expire(ledger: Ledger, before: datetime) -> Counter[str]:
    """Delete old plans, drafts and decisions, each with its notes, and count them by table.

    Unfinished work stays, and so do an open poll and the review of a plan that stays.
    """
    deleted: Counter[str] = Counter()
    plans, decisions = tables.plans, tables.decisions
    for dated in (plans.c.updated_at, tables.drafts.c.updated_at, decisions.c.created_at):
        table, old = dated.table, dated < int(before.timestamp())
        if table is decisions:
            old &= ~decisions.c.body.contains('"closedAt":null')
        async for keys in _batches(ledger, table.c.key, old):
            async with ledger.write() as tx:
                spared = await history.reviews_in_use(tx, decisions.c.key.in_(keys))
                chosen = table.c.key.in_(set(keys) - {each.key for each in spared})
                deletion = delete(table).where(chosen, old, table.c.key.not_in(_AT_WORK))
                gone = list((await tx.execute(deletion.returning(table.c.key))).scalars())
                await working_notes.remove_all(tx, gone)
                if table is plans:
                    revisions = tables.revisions
                    await tx.execute(delete(revisions).where(revisions.c.plan_key.in_(gone)))
            deleted.update({table.name: len(gone)})
    return +deleted


async def sweep_notes(ledger: Ledger, before: datetime, note: type[WorkingNote]) -> None:
    old = _NOTES.c.updated_at < int(before.timestamp())
    async for keys in _batches(ledger, _NOTES.c.key, old, _of(note)):
        async with ledger.write() as tx:
            await tx.execute(delete(_NOTES).where(_of(note), _NOTES.c.key.in_(keys), old))


async def sweep_counters(ledger: Ledger, before: datetime) -> None:
    """Delete the counts of past periods. A series of numbers has no period, so it stays."""
    counters = tables.counters
    spent = and_(counters.c.period > 0, counters.c.period < int(before.timestamp()))
    async for names in _batches(ledger, counters.c.name, spent):
        async with ledger.write() as tx:
            await tx.execute(delete(counters).where(counters.c.name.in_(names), spent))


async def _batches(
    ledger: Ledger, key: Column[str], wanted: ColumnElement[bool], *within: ColumnElement[bool]
) -> AsyncIterator[list[str]]:
    """The wanted keys. No index finds them, so each query looks at only a batch of rows."""
    last = ""
    while True:
        async with ledger.read() as tx:
            query = select(key, wanted).where(key > last, *within).order_by(key).limit(BATCH)
            rows = (await tx.execute(query)).all()
        if not rows:
            return
        if keys := [found for found, is_wanted in rows if is_wanted]:
            yield keys
        last = rows[-1][0]


def _of(note: type[WorkingNote]) -> ColumnElement[bool]:
    return _NOTES.c.kind == note.kind
