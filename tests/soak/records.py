"""What the ledger holds after a soak."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from bot.settings import load_settings
from core.ledger import decisions, plans, polls, tables
from core.ledger.opening import open_ledger
from tests.soak.channels import marker_of


@dataclass
class Records:
    decisions: dict = field(default_factory=dict)
    """By key, the reviews of plans included."""
    plans: list = field(default_factory=list)
    ballots: dict = field(default_factory=dict)
    """By the key of their decision."""
    by_marker: dict = field(default_factory=lambda: defaultdict(list))
    """The decisions that were asked, and the plans of the revisions that were sent."""


def marker_of_decision(decision):
    return marker_of(f"{decision.question} {decision.context}")


async def read_records():
    records = Records()
    async with open_ledger(load_settings()) as ledger, ledger.read() as tx:
        for key in (await tx.execute(select(tables.decisions.c.key))).scalars().all():
            decision = records.decisions[key] = await decisions.get(tx, key)
            if not decision.plan:
                records.by_marker[marker_of_decision(decision)].append(decision)
            if poll := decision.poll:
                records.ballots[key] = (
                    (await polls.votes(tx, key))[0] if poll.is_open else poll.votes
                )
        for key in (await tx.execute(select(tables.plans.c.key))).scalars().all():
            records.plans.append(plan := await plans.get(tx, key))
            for number in range(1, plan.revision + 1):
                revision = await plans.revision(tx, key, number)
                records.by_marker[marker_of(revision.plan.goal.statement)].append(plan)
    return records
