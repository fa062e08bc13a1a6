"""What the bot must remember to carry on, such as where a card is. Never exported."""

from collections.abc import Set
from typing import ClassVar, TypeVar

from sqlalchemy import Executable, bindparam, delete, select

from core.ledger.database import Duplicate, Insert, Quick, Transaction
from core.ledger.tables import working_notes
from core.records import Record, now


class WorkingNote(Record):
    kind: ClassVar[str]


N = TypeVar("N", bound=WorkingNote)

_THE_NOTE = (working_notes.c.kind == bindparam("kind"), working_notes.c.key == bindparam("key"))
_GET = Quick(select(working_notes.c.body).where(*_THE_NOTE))
_REMOVE = Quick(delete(working_notes).where(*_THE_NOTE))


async def put(tx: Transaction, key: str, note: WorkingNote) -> None:
    await tx.run(_putting, **_row(key, note))


async def add(tx: Transaction, key: str, note: WorkingNote) -> None:
    """Raises Duplicate if the key has such a note already."""
    insert = tx.insert(working_notes).on_conflict_do_nothing()
    if not (await tx.execute(insert, _row(key, note))).rowcount:
        raise Duplicate


async def get(tx: Transaction, note: type[N], key: str) -> N | None:
    return await tx.record(note, _GET, kind=note.kind, key=key)


async def existing(tx: Transaction, notes: Set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Which of these notes, each given as its kind and key, are there."""
    if not notes:
        return set()
    (kinds, keys), (kind, key) = zip(*notes, strict=True), working_notes.c["kind", "key"]
    query = select(kind, key).where(kind.in_(set(kinds)), key.in_(keys))
    return {(row.kind, row.key) for row in await tx.execute(query)}


async def remove(tx: Transaction, note: type[WorkingNote], key: str) -> None:
    await tx.run(_REMOVE, kind=note.kind, key=key)


async def remove_all(tx: Transaction, keys: list[str]) -> None:
    """Remove every kind of note on these records. Naming the kinds lets the index find them."""
    any_kind = working_notes.c.kind.in_(select(working_notes.c.kind).distinct())
    await tx.execute(delete(working_notes).where(any_kind, working_notes.c.key.in_(keys)))


def _row(key: str, note: WorkingNote) -> dict[str, str | int]:
    body, seconds = note.model_dump_json(), int(now().timestamp())
    return {"kind": note.kind, "key": key, "body": body, "updated_at": seconds}


@Quick
def _putting(insert: Insert) -> Executable:
    row = insert(working_notes)
    changes = {"body": row.excluded.body, "updated_at": row.excluded.updated_at}
    return row.on_conflict_do_update(index_elements=["kind", "key"], set_=changes)
