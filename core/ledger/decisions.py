"""Storing and finding single decisions."""

import hashlib
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import Executable, bindparam, select, update

from core.council.decision import Decision
from core.council.matters import linked_keys
from core.ledger.database import Duplicate, Insert, Quick, Transaction
from core.ledger.decision_columns import columns_of, folded
from core.ledger.matters import mark_counted
from core.ledger.tables import GIVEN_SCOPE, decisions, in_scope, jobs
from core.records import Scope

_BODY = select(decisions.c.body)
_NEWEST_FIRST = _BODY.order_by(decisions.c.seq.desc())
_BY_KEY = Quick(_BODY.filter_by(key=bindparam("key")))
_LOCKED = Quick(_BODY.filter_by(key=bindparam("key")).with_for_update())
_CHANNEL_IF_LINKED = Quick(
    select(decisions.c.channel)
    .filter_by(key=bindparam("key"))
    .where(decisions.c.body.contains('"relation":'))
)
_LATEST = Quick(_NEWEST_FIRST.where(in_scope(decisions, GIVEN_SCOPE)).limit(1))
_BY_QUESTION = Quick(_NEWEST_FIRST.filter_by(question_hash=bindparam("hash")).limit(5))
_CHANGE = Quick(update(decisions).filter_by(key=bindparam("changed")))


class Missing(LookupError):
    """The decision has been cleared from the ledger."""


async def add(tx: Transaction, decision: Decision, delivery: str | None) -> None:
    if not await tx.run(_adding, **row_of(decision), delivery=delivery):
        raise Duplicate
    await _count_once(tx, decision)


async def change(tx: Transaction, key: str, edit: Callable[[Decision], Decision]) -> Decision:
    """Apply an edit to the stored decision, which nobody else can change meanwhile."""
    after = edit(await locked(tx, key))
    await save(tx, after)
    return after


async def locked(tx: Transaction, key: str) -> Decision:
    """Saving a vote may recount those linked to it, so such votes take turns before any locks."""
    if channel := await tx.value(_CHANNEL_IF_LINKED, key=key):
        await tx.lock(f"linked/{channel}")
    if (decision := await tx.record(Decision, _LOCKED, key=key)) is None:
        raise Missing
    return decision


async def save(tx: Transaction, decision: Decision) -> None:
    """Store a decision that was read with `locked`."""
    body = decision.model_dump_json()
    await tx.run(_CHANGE, changed=decision.key, body=body, **columns_of(decision))
    await _count_once(tx, decision)


async def get(tx: Transaction, key: str) -> Decision | None:
    return await tx.record(Decision, _BY_KEY, key=key)


async def by_key(tx: Transaction, keys: Collection[str]) -> dict[str, Decision]:
    found = await tx.records(Decision, _BODY.where(decisions.c.key.in_(keys)))
    return {each.key: each for each in found}


async def delivered(tx: Transaction, delivery: str) -> Decision | None:
    return await tx.record(Decision, _BODY.filter_by(delivery=delivery))


async def numbered(tx: Transaction, scope: Scope, seq: int) -> Decision | None:
    query = _BODY.where(in_scope(decisions, scope), decisions.c.seq == seq)
    return await tx.record(Decision, query)


async def latest(tx: Transaction, scope: Scope) -> Decision | None:
    return await tx.record(Decision, _LATEST, **scope.model_dump())


async def unfinished_without_job(tx: Transaction, scope: Scope) -> list[Decision]:
    idle, body = decisions.c.key.not_in(select(jobs.c.subject)), decisions.c.body
    likely = body.contains('"state":"open"') | body.contains('"adviceState":"awaited"')
    found = await tx.records(Decision, _BODY.where(in_scope(decisions, scope), idle, likely))
    return [each for each in found if not each.finished]


async def same_question(tx: Transaction, new: Decision) -> Decision | None:
    """The channel's most recent verdict on this question."""
    earlier = await tx.records(Decision, _BY_QUESTION, hash=_question_hash(new))
    return next((each for each in earlier if each.verdict and each.stands_alone), None)


def row_of(decision: Decision) -> dict[str, Any]:
    return {
        "key": decision.key,
        **decision.scope.model_dump(),
        "seq": decision.seq,
        "asker": decision.asker,
        "created_at": int(decision.created_at.timestamp()),
        "question_hash": _question_hash(decision),
        **columns_of(decision),
        "body": decision.model_dump_json(),
    }


async def _count_once(tx: Transaction, stored: Decision) -> None:
    if stored.verdict and linked_keys(stored):
        await mark_counted(tx, [stored.key])


@Quick
def _adding(insert: Insert) -> Executable:
    once = insert(decisions).on_conflict_do_nothing(index_elements=["delivery"])
    return once.returning(decisions.c.key)


def _question_hash(decision: Decision) -> str:
    """Covers the scope too, so that a match is always from the same channel."""
    question = " ".join(folded(decision.question).split()).rstrip("?!.。 ")
    identity = "\0".join((decision.platform, decision.workspace, decision.channel, question))
    return hashlib.sha256(identity.encode()).hexdigest()[:32]
