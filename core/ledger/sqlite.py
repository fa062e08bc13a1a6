"""The ledger in a SQLite file."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

from filelock import AsyncFileLock, FileLock, Timeout
from sqlalchemy import Connection, text

from core.findings import SetupError
from core.ledger import formats
from core.ledger.database import Ledger
from core.ledger.sqlite_connection import SqliteConnection
from core.ledger.sqlite_transactions import SqliteDatabase
from core.records import now

BUSY_SECONDS = 30
"""How long to wait for another process that is writing."""

_READERS = 3
"""One for quick statements, and more than one besides, so that a long search holds nobody up."""


@asynccontextmanager
async def open_sqlite(file: Path, serving: bool) -> AsyncIterator[Ledger]:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    connect = partial(SqliteConnection, file, BUSY_SECONDS)
    async with AsyncExitStack() as stack:
        ownership = stack.enter_context(ExitStack())
        async with AsyncFileLock(f"{file}.upgrade.lock"):
            if serving:
                ownership.enter_context(_owning(file, "Run one, or share a PostgreSQL ledger."))
            writer = await stack.enter_async_context(connect())
            await writer.call(partial(_bring_up_to_date, file=file, owned=serving))
        readers = [await stack.enter_async_context(connect()) for _ in range(_READERS)]
        database = SqliteDatabase(writer, *readers)
        stack.push_async_callback(database.finish)
        yield Ledger(database)


def _bring_up_to_date(connection: Connection, file: Path, owned: bool) -> None:
    is_current = formats.is_current(connection)
    connection.execute(text("PRAGMA journal_mode=WAL"))  # a restored backup may have lost it
    if is_current:
        return
    with ExitStack() as ownership:
        if not owned:
            ownership.enter_context(_owning(file, "Stop it, so that the ledger can be upgraded."))
        if stored := formats.stored_format(connection):
            backup = f"{file}.format-{stored}.{now():%Y%m%d-%H%M%S}.bak"
            connection.execute(text("VACUUM INTO :backup"), {"backup": backup})
        connection.execute(text("BEGIN IMMEDIATE"))
        formats.migrate(connection)
        connection.execute(text("COMMIT"))


@contextmanager
def _owning(file: Path, advice: str) -> Iterator[None]:
    lock = FileLock(f"{file}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SetupError(f"Another `magi serve` is using {file}. {advice}") from None
    try:
        yield
    finally:
        lock.release()
