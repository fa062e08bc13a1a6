"""Opening the ledger: connecting, and bringing its format up to date."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, event, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from core.findings import SetupError
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.ledger.formats import is_current, upgrade
from core.ledger.settings import LedgerSettings


@asynccontextmanager
async def open_ledger(settings: LedgerSettings, *, serving: bool = False) -> AsyncIterator[Ledger]:
    """A serving process owns a SQLite file: there is no second one, and no migration under it."""
    file = None if settings.database_url else settings.ledger_file
    engine = _sqlite(file) if file else _postgresql(settings)
    try:
        with ExitStack() as ownership:
            try:
                if file:
                    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if file and serving:
                    ownership.enter_context(_owning(file, "Run one, or share a PostgreSQL ledger."))
                if not await is_current(engine):
                    await _migrate(engine, file, owned=serving)
            except STORAGE_ERRORS as error:
                setting = f"MAGI_HOME ({file})" if file else "MAGI_DATABASE_URL"
                cause = getattr(error, "orig", error)
                raise SetupError(f"Cannot open the ledger: {cause}. Check {setting}.") from error
            yield Ledger(engine)
    finally:
        await engine.dispose()


async def _migrate(engine: AsyncEngine, file: Path | None, *, owned: bool) -> None:
    if file is None:
        await upgrade(engine, None)
        return
    with ExitStack() as locks:
        locks.enter_context(FileLock(f"{file}.upgrade.lock"))
        if await is_current(engine):
            return
        if not owned:
            locks.enter_context(_owning(file, "Stop it, so that the ledger can be upgraded."))
        await upgrade(engine, file)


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


def _sqlite(file: Path) -> AsyncEngine:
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


def _postgresql(settings: LedgerSettings) -> AsyncEngine:
    if find_spec("asyncpg") is None:
        raise SetupError("MAGI_DATABASE_URL needs the postgres extra: pip install '.[postgres]'")
    assert settings.database_url
    url = make_url(settings.database_url.get_secret_value()).set(drivername="postgresql+asyncpg")
    return create_async_engine(url, pool_pre_ping=True, pool_timeout=None, hide_parameters=True)
