"""Plans that are not posted yet."""

from sqlalchemy import select

from core.ledger.database import Duplicate, Transaction
from core.ledger.tables import in_scope, manuscripts
from core.method.manuscript import Manuscript, Stage
from core.records import Scope, now

_BODY = select(manuscripts.c.body)


async def add(tx: Transaction, manuscript: Manuscript) -> None:
    """Raises Duplicate if the key is taken."""
    insert = tx.insert(manuscripts).values(_row(manuscript))
    if not (await tx.execute(insert.on_conflict_do_nothing())).rowcount:
        raise Duplicate


async def save(tx: Transaction, manuscript: Manuscript) -> None:
    row = _row(manuscript.but(updated_at=now()))
    insert = tx.insert(manuscripts).values(row)
    await tx.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))


async def get(tx: Transaction, key: str, *, lock: bool = False) -> Manuscript | None:
    if lock:
        await tx.lock(key)
    query = _BODY.where(manuscripts.c.key == key)
    return await tx.record(Manuscript, query.with_for_update() if lock else query)


async def unfinished(tx: Transaction, scope: Scope, author: str) -> list[Manuscript]:
    """Someone's latest work in this channel, newest first."""
    query = (
        _BODY.where(in_scope(manuscripts, scope), manuscripts.c.author == author)
        .where(manuscripts.c.stage.not_in((Stage.POSTED, Stage.DISCARDED)))
        .order_by(manuscripts.c.updated_at.desc())
    )
    found = await tx.records(Manuscript, query.limit(25))
    return sorted(found, key=lambda manuscript: manuscript.updated_at, reverse=True)


def _row(manuscript: Manuscript) -> dict[str, str | int]:
    return {
        "key": manuscript.key,
        **manuscript.scope.model_dump(),
        "author": manuscript.author,
        "stage": manuscript.stage,
        "updated_at": int(manuscript.updated_at.timestamp()),
        "body": manuscript.model_dump_json(),
    }
