"""Storing and finding single decisions."""

import hashlib
import unicodedata
from collections.abc import Callable
from typing import Any

from sqlalchemy import select, update

from core.council.decision import Decision
from core.ledger.database import Duplicate, Transaction
from core.ledger.tables import decisions, in_scope
from core.records import Scope

_BODY = select(decisions.c.body)
_NEWEST_FIRST = _BODY.order_by(decisions.c.seq.desc())


class Missing(LookupError):
    """The decision has been cleared from the ledger."""


async def add(tx: Transaction, decision: Decision, delivery: str | None) -> None:
    insert = tx.insert(decisions).values(**row_of(decision), delivery=delivery)
    if not (await tx.execute(insert.on_conflict_do_nothing(index_elements=["delivery"]))).rowcount:
        raise Duplicate


async def change(tx: Transaction, key: str, edit: Callable[[Decision], Decision]) -> Decision:
    """Apply an edit to the stored decision, which nobody else can change meanwhile."""
    before = await tx.record(Decision, _BODY.where(decisions.c.key == key).with_for_update())
    if before is None:
        raise Missing
    after = edit(before)
    values = {"body": after.model_dump_json(), "search": _search_text(after)}
    await tx.execute(update(decisions).where(decisions.c.key == key).values(values))
    return after


async def get(tx: Transaction, key: str) -> Decision | None:
    return await tx.record(Decision, _BODY.where(decisions.c.key == key))


async def has_delivery(tx: Transaction, delivery: str) -> bool:
    query = select(decisions.c.key).where(decisions.c.delivery == delivery)
    return (await tx.execute(query)).first() is not None


async def numbered(tx: Transaction, scope: Scope, seq: int) -> Decision | None:
    query = _BODY.where(in_scope(decisions, scope), decisions.c.seq == seq)
    return await tx.record(Decision, query)


async def latest(tx: Transaction, scope: Scope) -> Decision | None:
    return await tx.record(Decision, _NEWEST_FIRST.where(in_scope(decisions, scope)).limit(1))


async def same_question(tx: Transaction, motion: Decision) -> Decision | None:
    """The channel's most recent verdict on this question."""
    query = _NEWEST_FIRST.where(decisions.c.question_hash == _question_hash(motion)).limit(5)
    return next(
        (each for each in await tx.records(Decision, query) if each.verdict and each.stands_alone),
        None,
    )


def row_of(decision: Decision) -> dict[str, Any]:
    return {
        "key": decision.key,
        **decision.scope.model_dump(),
        "seq": decision.seq,
        "asker": decision.asker,
        "created_at": int(decision.created_at.timestamp()),
        "question_hash": _question_hash(decision),
        "search": _search_text(decision),
        "body": decision.model_dump_json(),
    }


def folded(text: str) -> str:
    """Text as searches compare it: without case or full-width forms."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\0", "")


def _search_text(decision: Decision) -> str:
    notes = (f"{note.why} {note.outcome}" for note in decision.team_notes)
    return folded("\n".join((decision.question, decision.label, decision.context, *notes)))


def _question_hash(decision: Decision) -> str:
    """Covers the scope too, so that a match is always from the same channel."""
    question = " ".join(folded(decision.question).split()).rstrip("?!.。 ")
    identity = "\0".join((decision.platform, decision.workspace, decision.channel, question))
    return hashlib.sha256(identity.encode()).hexdigest()[:32]
