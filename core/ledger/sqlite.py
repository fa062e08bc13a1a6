"""The ledger in a SQLite file."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from filelock import AsyncFileLock, FileLock, Timeout
from sqlalchemy import URL, Connection, NullPool, create_engine, text

from core.findings import SetupError
from core.ledger import formats
from core.ledger.database import Ledger
from core.ledger.sqlite_transactions import BUSY_SECONDS, SqliteDatabase
from core.records import now


@asynccontextmanager
async def open_sqlite(file: Path, serving: bool) -> AsyncIterator[Ledger]:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        poolclass=NullPool,
        isolation_level="AUTOCOMMIT",  # we say BEGIN and COMMIT ourselves
        hide_parameters=True,
        connect_args={"timeout": BUSY_SECONDS, "check_same_thread": False},
    )
    with ExitStack() as ownership:
        async with AsyncFileLock(f"{file}.upgrade.lock"):
            if serving:
                ownership.enter_context(_owning(file, "Run one, or share a PostgreSQL ledger."))
            with engine.connect() as connection:
                _bring_up_to_date(connection, file, owned=serving)
        database = SqliteDatabase(engine)
        try:
            yield Ledger(database)
        finally:
            await database.close()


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
