"""Counting decisions for the statistics. Each query reads a narrow index, and never a body."""

from datetime import date
from functools import cache

from sqlalchemy import func, select

from core.council.statistics import Counts, LinkedVote
from core.council.units import Verdict
from core.ledger.database import Transaction
from core.ledger.decision_columns import ALONE, DIGEST
from core.ledger.tables import decisions, plans, within
from core.records import Scope


async def counts_of(tx: Transaction, scope: Scope) -> Counts:
    counts, digest_in = Counts(), cache(DIGEST.validate_json)
    here, column = within(decisions, scope), decisions.c

    # Grouping by the channel too follows the order of the indexes, and so needs no sorting.
    groups = (column.channel, column.follows, column.digest)
    alike = select(*groups, func.count(), func.sum(column.tokens)).group_by(*groups)
    for _, follows, digest, count, tokens in await tx.execute(
        alike.where(here, column.follows <= ALONE)
    ):
        counts.votes += count
        counts.tokens += int(tokens)
        if follows == ALONE:
            counts.digests[digest_in(digest)] += count

    groups = (column.channel, column.follows, column.day, column.verdict)
    daily = select(*groups, func.count()).where(here, column.follows == ALONE).group_by(*groups)
    for _, _, day, verdict, count in await tx.execute(daily):
        if verdict:
            counts.days[date.fromordinal(day), Verdict(verdict)] += count

    linked = select(column.seq, column.follows, column.day, column.digest, column.tokens)
    for seq, follows, day, digest, tokens in await tx.execute(
        linked.where(here, column.follows > ALONE)
    ):
        counts.votes += 1
        counts.tokens += tokens
        counts.linked.append(LinkedVote(seq, follows, date.fromordinal(day), digest_in(digest)))

    times = await tx.execute(select(plans.c.sign_off_seconds).where(within(plans, scope)))
    counts.sign_off_seconds = list(times.scalars())
    return counts
