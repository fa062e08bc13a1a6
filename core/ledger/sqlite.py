"""The ledger in a SQLite file."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

from filelock import AsyncFileLock, FileLock, Timeout
from sqlalchemy import Connection, NullPool, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from core.findings import SetupError
from core.ledger import formats, sqlite_driver
from core.ledger.database import Ledger
from core.ledger.sqlite_transactions import SqliteDatabase
from core.records import now

BUSY_SECONDS = 30
"""How long to wait for another process that is writing."""

_READERS = 2
"""More than one, so that a long search keeps nothing else waiting."""


@asynccontextmanager
async def open_sqlite(file: Path, serving: bool) -> AsyncIterator[Ledger]:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = _engine(file)
    async with AsyncExitStack() as stack:
        ownership = stack.enter_context(ExitStack())
        async with AsyncFileLock(f"{file}.upgrade.lock"):
            if serving:
                ownership.enter_context(_owning(file, "Run one, or share a PostgreSQL ledger."))
            writer = await stack.enter_async_context(engine.connect())
            await writer.run_sync(_bring_up_to_date, file, owned=serving)
        readers = [await stack.enter_async_context(engine.connect()) for _ in range(_READERS)]
        database = SqliteDatabase(writer, readers)
        stack.push_async_callback(database.finish)
        yield Ledger(database)


def _engine(file: Path) -> AsyncEngine:
    return create_async_engine(
        "sqlite+aiosqlite://",
        async_creator=partial(sqlite_driver.connect, file, BUSY_SECONDS),
        poolclass=NullPool,  # the connections stay open
        isolation_level="AUTOCOMMIT",  # we say BEGIN and COMMIT ourselves
        hide_parameters=True,
    )


def _bring_up_to_date(connection: Connection, file: Path, owned: bool) -> None:
    if formats.is_current(connection):
        return
    with ExitStack() as ownership:
        if not owned:
            ownership.enter_context(_owning(file, "Stop it, so that the ledger can be upgraded."))
        if stored := formats.stored_format(connection):
            backup = f"{file}.format-{stored}.{now():%Y%m%d-%H%M%S}.bak"
            connection.execute(text("VACUUM INTO :backup"), {"backup": backup})
        connection.execute(text("PRAGMA journal_mode=WAL"))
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
