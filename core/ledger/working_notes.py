"""What the bot must remember to carry on, such as where a card is. Never exported."""

from typing import ClassVar, TypeVar

from sqlalchemy import delete, select

from core.ledger.database import Transaction
from core.ledger.tables import working_notes
from core.records import Record, now


class WorkingNote(Record):
    kind: ClassVar[str]


N = TypeVar("N", bound=WorkingNote)


async def put(tx: Transaction, key: str, note: WorkingNote) -> None:
    values = {"body": note.model_dump_json(), "updated_at": int(now().timestamp())}
    insert = tx.insert(working_notes).values(kind=note.kind, key=key, **values)
    await tx.execute(insert.on_conflict_do_update(index_elements=["kind", "key"], set_=values))


async def get(tx: Transaction, note: type[N], key: str) -> N | None:
    where = (working_notes.c.kind == note.kind, working_notes.c.key == key)
    return await tx.record(note, select(working_notes.c.body).where(*where))


async def remove(tx: Transaction, note: type[WorkingNote], key: str) -> None:
    where = (working_notes.c.kind == note.kind, working_notes.c.key == key)
    await tx.execute(delete(working_notes).where(*where))
