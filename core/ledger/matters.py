"""Marking the one vote that the statistics count, where a matter has had several."""

from collections.abc import Collection

from sqlalchemy import select, update

from core.council.decision import Decision
from core.council.matters import linked_keys, standing_votes
from core.ledger.database import Transaction
from core.ledger.tables import decisions


async def with_linked(tx: Transaction, keys: Collection[str]) -> list[Decision]:
    """These decisions, and every other vote on their matters."""
    found: list[Decision] = []
    asked: set[str] = set()
    wanted = set(keys)
    while wanted:
        asked |= wanted
        query = select(decisions.c.body).where(decisions.c.key.in_(wanted))
        found += await tx.records(Decision, query)
        wanted = {key for each in found for key in linked_keys(each)} - asked
    return found


async def mark_counted(tx: Transaction, keys: Collection[str]) -> None:
    """Call it after storing any decision that is linked to another."""
    votes = await with_linked(tx, keys)
    standing = standing_votes(votes)
    for counted, those in ((0, {each.key for each in votes} - standing), (1, standing)):
        wrong = decisions.c.key.in_(those), decisions.c.counted != counted
        await tx.execute(update(decisions).where(*wrong).values(counted=counted))
