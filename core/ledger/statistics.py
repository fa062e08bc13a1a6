"""Counting decisions for the statistics. Each query reads a narrow index, and never a body."""

from datetime import date
from typing import Any

from sqlalchemy import Column, Select, func, select

from core.council.statistics import Counts
from core.council.units import Verdict
from core.ledger.database import Transaction
from core.ledger.decision_columns import DIGEST
from core.ledger.tables import decisions, plans, within
from core.records import Scope


async def counts_of(tx: Transaction, scope: Scope) -> Counts:
    counts, column = Counts(), decisions.c
    for counted in (0, 1):
        alike = _grouped(scope, counted, column.digest).add_columns(func.sum(column.tokens))
        for digest, count, tokens in await tx.execute(alike):
            counts.votes += count
            counts.tokens += int(tokens)
            if counted:
                counts.digests[DIGEST.validate_json(digest)] += count
    daily = await tx.execute(_grouped(scope, 1, column.day, column.verdict))
    for day, verdict, count in daily.all():
        counts.days[date.fromordinal(day), Verdict(verdict)] += count
    times = await tx.execute(select(plans.c.sign_off_seconds).where(within(plans, scope)))
    counts.sign_off_seconds = list(times.scalars())
    return counts


def _grouped(scope: Scope, counted: int, *by: Column[Any]) -> Select[*tuple[Any, ...]]:
    """The groups follow the order of an index, and so need no sorting."""
    wanted = within(decisions, scope), decisions.c.counted == counted
    groups = by if scope.channel else (decisions.c.channel, *by)
    return select(*by, func.count()).where(*wanted).group_by(*groups)
