"""The ledger in a SQLite file."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from filelock import AsyncFileLock, FileLock, Timeout
from sqlalchemy import URL, Connection, event, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from core.findings import SetupError
from core.ledger import formats
from core.ledger.database import Ledger
from core.records import now


@asynccontextmanager
async def open_sqlite(file: Path, serving: bool) -> AsyncIterator[Ledger]:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = _engine(file)
    try:
        with ExitStack() as ownership:
            async with AsyncFileLock(f"{file}.upgrade.lock"), engine.connect() as connection:
                if serving:
                    ownership.enter_context(_owning(file, "Run one, or share a PostgreSQL ledger."))
                await connection.run_sync(_bring_up_to_date, file, serving)
            yield Ledger(engine)
    finally:
        await engine.dispose()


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
        connection.commit()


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


def _engine(file: Path) -> AsyncEngine:
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(file)),
        pool_size=1,
        max_overflow=0,
        pool_timeout=None,
        hide_parameters=True,
        connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"},
    )

    @event.listens_for(engine.sync_engine, "connect")
    def make_commits_durable(connection: Any, _: object) -> None:
        connection.execute("PRAGMA synchronous=FULL")

    return engine
