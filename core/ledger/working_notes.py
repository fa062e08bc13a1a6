"""What the bot must remember to carry on, such as where a card is. Never exported."""

from functools import cache
from typing import ClassVar, TypeVar

from sqlalchemy import Executable, bindparam, delete, select

from core.ledger.database import Insert, Transaction
from core.ledger.tables import working_notes
from core.records import Record, now


class WorkingNote(Record):
    kind: ClassVar[str]


N = TypeVar("N", bound=WorkingNote)

_THE_NOTE = (working_notes.c.kind == bindparam("kind"), working_notes.c.key == bindparam("key"))
_GET = select(working_notes.c.body).where(*_THE_NOTE)
_REMOVE = delete(working_notes).where(*_THE_NOTE)


async def put(tx: Transaction, key: str, note: WorkingNote) -> None:
    values = {"body": note.model_dump_json(), "updated_at": int(now().timestamp())}
    await tx.execute(_putting(tx.insert), {"kind": note.kind, "key": key, **values})


async def get(tx: Transaction, note: type[N], key: str) -> N | None:
    return await tx.record(note, _GET, kind=note.kind, key=key)


async def remove(tx: Transaction, note: type[WorkingNote], key: str) -> None:
    await tx.execute(_REMOVE, {"kind": note.kind, "key": key})


@cache
def _putting(insert: Insert) -> Executable:
    row = insert(working_notes)
    changes = {"body": row.excluded.body, "updated_at": row.excluded.updated_at}
    return row.on_conflict_do_update(index_elements=["kind", "key"], set_=changes)
