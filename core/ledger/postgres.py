"""The ledger in PostgreSQL, which replicas share. Needs the postgres extra."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from functools import partial
from typing import Any

import asyncpg
from pgqueuer import AsyncpgDriver, Queries
from sqlalchemy import Executable, func, select
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from core.findings import Loggable, SetupError
from core.ledger import formats
from core.ledger.database import Cells, Ledger, Parameters, Quick, Rows, Transaction
from core.ledger.postgres_url import connect_arguments, unhonoured

log = logging.getLogger(__name__)

# Advisory locks. Each connection of a serving process shares the second, which an upgrade needs.
_SETTING_UP, _SERVING = 0x4D414749_01, 0x4D414749_02

_STATEMENT_SECONDS = 60
_PROBE_SECONDS = 20
_SERVING_SESSION = f"""
    SET idle_in_transaction_session_timeout = '30s';  -- so that a frozen replica's locks lapse
    SELECT pg_advisory_lock_shared({_SERVING})
"""


class Unusable(Loggable, ConnectionError):
    """The server cannot be used, for a reason that quotes nothing stored."""


class PostgresTransaction(Transaction):
    insert = staticmethod(postgresql.insert)

    def __init__(self, connection: AsyncConnection) -> None:
        super().__init__()
        self.connection = connection

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        return await self.connection.execute(statement, parameters)

    async def run(self, quick: Quick, /, **parameters: Any) -> Cells:
        result = await self.execute(quick.statement(self.insert), parameters)
        return result.all() if result.returns_rows else []

    async def lock(self, name: str) -> None:
        await self.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


class PostgresDatabase:
    """Only writes open a transaction. Around a read or the pool's ping, it adds two round trips."""

    def __init__(self, engine: AsyncEngine) -> None:
        self.engine, self._writing = engine, _with_transactions(engine)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        async with self.engine.connect() as connection:
            yield PostgresTransaction(connection)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        async with self._writing.begin() as connection:
            tx = PostgresTransaction(connection)
            yield tx
        for callback in tx.after_commit:
            callback()

    @asynccontextmanager
    async def own_queue(self, wake: Callable[[], None]) -> AsyncIterator[Queries]:
        """PgQueuer outside any transaction. It wakes you if it changes, or the connection ends."""
        async with self.engine.connect() as connection:
            try:
                (await _raw(connection)).add_termination_listener(lambda _: wake())
                async with _queue_on(connection) as queue:
                    await queue.driver.add_listener(queue.qbe.settings.channel, lambda _: wake())
                    yield queue
            finally:
                await connection.invalidate()  # it listens, so it cannot go back to the pool


def queue_in(tx: Transaction) -> AbstractAsyncContextManager[Queries]:
    """PgQueuer inside a transaction that has written already."""
    assert isinstance(tx, PostgresTransaction)
    return _queue_on(tx.connection)


@asynccontextmanager
async def open_postgres(url: str, serving: bool) -> AsyncIterator[Ledger]:
    await _require_sessions(url)
    if serving and (warning := unhonoured(url)):
        log.warning(warning)
    async with (
        _engine(partial(_connect, url)) as engine,
        _with_transactions(engine).connect() as connection,
    ):
        await _set_up(connection, with_queue=serving)
    async with _engine(partial(_connect_to_serve if serving else _connect, url)) as engine:
        async with engine.connect():
            pass
        yield Ledger(PostgresDatabase(engine))


@asynccontextmanager
async def _queue_on(connection: AsyncConnection) -> AsyncIterator[Queries]:
    with _as_storage_errors():
        yield Queries(AsyncpgDriver(await _raw(connection)))


async def _raw(connection: AsyncConnection) -> asyncpg.Connection:
    return (await connection.get_raw_connection()).driver_connection


async def _require_sessions(url: str) -> None:
    """Behind a transaction pooler, LISTEN hears nothing and a session's locks pass to others."""
    async with AsyncExitStack() as stack:

        async def connect() -> asyncpg.Connection:
            connection = await _connect(url, _PROBE_SECONDS, statement_cache_size=0)
            stack.push_async_callback(connection.close)
            return connection

        with _as_storage_errors():
            first = await connect()
            session = await _session_of(first)
            if session == first.get_server_pid():  # a pooler would have made this number up
                return
            # It either lends the same session to the next client, or gives us another in turn.
            shared = await _session_of(await connect()) == session
            shared = shared or {await _session_of(first) for _ in range(3)} != {session}
    if shared:
        raise SetupError(
            "MAGI_DATABASE_URL leads to a pooler in transaction mode, but MAGI needs sessions of "
            "its own, for LISTEN and locks. Use the database's direct address, or a pooler in "
            "session mode: on Neon the host without `-pooler`, on Supabase port 5432 and not "
            "6543, in PgBouncer `pool_mode = session`."
        )


async def _session_of(connection: asyncpg.Connection) -> int:
    return int(await connection.fetchval("SELECT pg_backend_pid()"))


async def _set_up(connection: AsyncConnection, with_queue: bool) -> None:
    """One process at a time. The locks last until the connection is closed."""
    await connection.execute(select(func.pg_advisory_lock(_SETTING_UP)))
    if not await connection.run_sync(formats.is_current):
        await _require_no_bot(connection)
        await connection.run_sync(formats.migrate)
    await connection.commit()
    if with_queue:
        async with _queue_on(connection) as queue:
            if not await queue.schema_is_installed():
                await queue.install()
            elif (await queue.plan_upgrade()).statements:
                await _require_no_bot(connection)
                await connection.commit()
                await queue.upgrade()


async def _require_no_bot(connection: AsyncConnection) -> None:
    if not await connection.scalar(select(func.pg_try_advisory_lock(_SERVING))):
        raise SetupError(
            "Another `magi serve` is using this database. "
            "Stop every replica, so that the ledger can be upgraded."
        )


@asynccontextmanager
async def _engine(
    connect: Callable[[], Awaitable[asyncpg.Connection]],
) -> AsyncIterator[AsyncEngine]:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=connect,
        isolation_level="AUTOCOMMIT",
        pool_size=10,
        max_overflow=0,
        pool_timeout=None,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    try:
        yield engine
    finally:
        await engine.dispose()


def _with_transactions(engine: AsyncEngine) -> AsyncEngine:
    return engine.execution_options(isolation_level="READ COMMITTED")


async def _connect(
    url: str, statement_seconds: float | None = None, **options: object
) -> asyncpg.Connection:
    try:
        arguments = connect_arguments(url)
        return await asyncpg.connect(**arguments, command_timeout=statement_seconds, **options)
    except asyncpg.PostgresError as error:
        raise Unusable(str(error)) from None
    except (asyncpg.InterfaceError, ValueError, OverflowError):
        # Their messages quote parts of the URL, and the password may be one.
        raise Unusable("the URL or one of its options is malformed") from None


async def _connect_to_serve(url: str) -> asyncpg.Connection:
    """Looks at the format again, since it may have changed while this replica was cut off."""
    connection = await _connect(url, _STATEMENT_SECONDS)
    try:
        with _as_storage_errors():
            await connection.execute(_SERVING_SESSION)
            if await connection.fetchval(formats.STORED_FORMAT) != formats.FORMATS[-1]:
                raise Unusable("a newer MAGI has upgraded the ledger")
    except BaseException:
        connection.terminate()
        raise
    return connection


@contextmanager
def _as_storage_errors() -> Iterator[None]:
    try:
        yield
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise Unusable(type(error).__name__) from error
