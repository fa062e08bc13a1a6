"""What an open poll keeps apart from its decision: the team's votes, and the council's result.

Until the close, the stored decision holds neither. Whatever reads a decision therefore has nothing
to hide.
"""

import hashlib
from collections.abc import Collection
from functools import cache
from typing import ClassVar

from sqlalchemy import Executable, bindparam, delete, func, insert, select

from core.council.decision import Decision
from core.council.polls import TeamVote
from core.ledger import working_notes
from core.ledger.database import Insert, Transaction
from core.ledger.tables import team_votes
from core.ledger.working_notes import WorkingNote

_OF_POLL = team_votes.c.decision_key == bindparam("key")
_ROWS = select(team_votes.c.voter, team_votes.c.body).where(_OF_POLL)
_ROW = select(team_votes.c.body).where(_OF_POLL, team_votes.c.voter == bindparam("voter"))
_COUNT = select(func.count(team_votes.c.body)).where(_OF_POLL)


class Withheld(WorkingNote):
    """The copy of a hidden decision that the council's vote is written to."""

    kind: ClassVar[str] = "withheld"

    decision: Decision


class Unchangeable(Exception):
    """The person has voted, but an export has parted the anonymous vote from its voter."""


async def with_council(tx: Transaction, stored: Decision) -> Decision:
    """The decision with what is withheld. Only for running the vote and closing the poll."""
    withheld = await working_notes.get(tx, Withheld, stored.key) if stored.hidden else None
    if withheld is None:
        return stored
    full = withheld.decision.but(**dict(stored.scope), seq=stored.seq, poll=stored.poll)
    return full.noting(*(note for note in stored.notes if note not in full.notes))


async def withhold(tx: Transaction, decision: Decision) -> None:
    await working_notes.put(tx, decision.key, Withheld(decision=decision))


def voter_id(key: str, person: str) -> str:
    """It differs from poll to poll. Whoever has the ledger can still try each person's id."""
    return hashlib.sha256(f"{key}/{person}".encode()).hexdigest()[:32]


async def vote_of(tx: Transaction, key: str, person: str) -> TeamVote | None:
    row = (await tx.execute(_ROW, {"key": key, "voter": voter_id(key, person)})).first()
    if row and row.body is None:
        raise Unchangeable
    return TeamVote.model_validate_json(row.body) if row else None


async def put_vote(tx: Transaction, key: str, person: str, vote: TeamVote) -> None:
    row = {"decision_key": key, "voter": voter_id(key, person), "body": vote.model_dump_json()}
    await tx.execute(_putting(tx.insert), row)


async def count_votes(tx: Transaction, key: str) -> int:
    return (await tx.execute(_COUNT, {"key": key})).scalar() or 0


async def votes(tx: Transaction, key: str) -> tuple[tuple[TeamVote, ...], tuple[str, ...]]:
    """The votes, and the ids of their voters, sorted so that neither order tells of the other."""
    rows = (await tx.execute(_ROWS, {"key": key})).all()
    cast = (TeamVote.model_validate_json(row.body) for row in rows if row.body)
    voters = (row.voter for row in rows if not row.voter.startswith("#"))
    return tuple(sorted(cast, key=TeamVote.model_dump_json)), tuple(sorted(voters))


async def restore_votes(
    tx: Transaction, key: str, cast: Collection[TeamVote], voters: Collection[str]
) -> None:
    """The reverse of `votes`. A vote without a name counts, but can no longer be changed."""
    bodies: dict[str, str | None] = dict.fromkeys(voters)
    for index, vote in enumerate(cast):
        bodies[voter_id(key, vote.by) if vote.by else f"#{index}"] = vote.model_dump_json()
    if rows := [{"decision_key": key, "voter": v, "body": body} for v, body in bodies.items()]:
        await tx.execute(insert(team_votes), rows)


async def remove_votes(tx: Transaction, keys: Collection[str]) -> None:
    await tx.execute(delete(team_votes).where(team_votes.c.decision_key.in_(keys)))


@cache
def _putting(insert: Insert) -> Executable:
    row = insert(team_votes)
    return row.on_conflict_do_update(
        index_elements=["decision_key", "voter"], set_={"body": row.excluded.body}
    )
