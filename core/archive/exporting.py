"""Everything in the ledger that is worth keeping, in an order that depends only on its content."""

from collections.abc import AsyncIterator
from operator import attrgetter

from sqlalchemy import func, select

from core.archive.entries import CounterEntry, Entry, PersonaEntry, PlanEntry, PreferenceEntry
from core.archive.numbering import NUMBERED
from core.archive.open_polls import entries_of
from core.ledger import counters, history, plans, tables
from core.ledger.counters import Series
from core.ledger.database import Ledger, Transaction
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan

_PLACE = ("platform", "workspace", "channel")


async def whole_ledger(ledger: Ledger) -> AsyncIterator[Entry]:
    """Working notes, jobs and what has been spent stay behind."""
    async with ledger.read() as tx:
        workspaces = await counters.last_numbers(tx, "decision")
    for workspace in workspaces:
        async for batch in history.batches(ledger, history.Selection(workspace)):
            for decision in batch:
                is_open = decision.poll and decision.poll.is_open
                for entry in await entries_of(ledger, decision.key) if is_open else [decision]:
                    yield entry
    async with ledger.read() as tx:
        rest = [
            *await _plans(tx),
            *await _drafts(tx),
            *await _personas(tx),
            *await _preferences(tx),
            *await _counters(tx, "decision"),
            *await _counters(tx, "plan"),
        ]
    for entry in rest:
        yield entry


async def _plans(tx: Transaction) -> list[Entry]:
    posted = await tx.records(PostedPlan, select(tables.plans.c.body))
    entries: list[Entry] = []
    for plan in sorted(posted, key=attrgetter("platform", "workspace", "seq")):
        revisions = [await plans.revision(tx, plan.key, n) for n in range(1, plan.revision + 1)]
        entries.append(PlanEntry(**dict(plan), revisions=tuple(revisions)))
    return entries


async def _drafts(tx: Transaction) -> list[Entry]:
    found = await tx.records(PlanDraft, select(tables.drafts.c.body))
    return [*sorted(found, key=attrgetter(*_PLACE, "key"))]


async def _personas(tx: Transaction) -> list[Entry]:
    found = await tx.records(PersonaEntry, select(tables.persona_versions.c.body))
    return [*sorted(found, key=attrgetter(*_PLACE, "name", "number"))]


async def _preferences(tx: Transaction) -> list[Entry]:
    rows = (await tx.execute(select(tables.preferences))).mappings()
    return [*sorted(map(PreferenceEntry.model_validate, rows), key=attrgetter(*_PLACE, "name"))]


async def _counters(tx: Transaction, series: Series) -> list[Entry]:
    table = NUMBERED[series]
    entries: list[Entry] = []
    for scope, last in (await counters.last_numbers(tx, series)).items():
        highest = select(func.max(table.c.seq)).where(tables.in_workspace(table, scope))
        if last > ((await tx.execute(highest)).scalar() or 0):
            entries.append(
                CounterEntry(
                    series=series, platform=scope.platform, workspace=scope.workspace, value=last
                )
            )
    return entries
