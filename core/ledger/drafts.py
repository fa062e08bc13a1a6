"""Plans that are not posted yet."""

from sqlalchemy import select

from core.ledger.database import Duplicate, Transaction
from core.ledger.tables import drafts, in_scope
from core.method.plan_draft import PlanDraft, Stage
from core.records import Scope, now

_BODY = select(drafts.c.body)


async def add(tx: Transaction, draft: PlanDraft) -> None:
    """Raises Duplicate if the key is taken."""
    insert = tx.insert(drafts).values(_row(draft))
    if not (await tx.execute(insert.on_conflict_do_nothing())).rowcount:
        raise Duplicate


async def save(tx: Transaction, draft: PlanDraft) -> None:
    row = _row(draft.but(updated_at=now()))
    insert = tx.insert(drafts).values(row)
    await tx.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))


async def get(tx: Transaction, key: str, *, lock: bool = False) -> PlanDraft | None:
    if lock:
        await tx.lock(key)
    query = _BODY.where(drafts.c.key == key)
    return await tx.record(PlanDraft, query.with_for_update() if lock else query)


async def unfinished(tx: Transaction, scope: Scope, author: str) -> list[PlanDraft]:
    """Someone's latest work in this channel, newest first."""
    query = (
        _BODY.where(in_scope(drafts, scope), drafts.c.author == author)
        .where(drafts.c.stage.not_in((Stage.POSTED, Stage.DISCARDED)))
        .order_by(drafts.c.updated_at.desc())
    )
    found = await tx.records(PlanDraft, query.limit(25))
    return sorted(found, key=lambda draft: draft.updated_at, reverse=True)


def _row(draft: PlanDraft) -> dict[str, str | int]:
    return {
        "key": draft.key,
        **draft.scope.model_dump(),
        "author": draft.author,
        "stage": draft.stage,
        "updated_at": int(draft.updated_at.timestamp()),
        "body": draft.model_dump_json(),
    }
