"""One connection to a SQLite file, with a thread of its own for whatever may take long.

aiosqlite sends every statement to its thread, and a vote has dozens that take microseconds. With
it, a vote costs half as much CPU again. So those run on the event loop, and whatever waits for a
lock, syncs the disk or reads many rows runs in the thread.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from sqlalchemy import Connection, Executable, NullPool, create_engine, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError

from core.ledger.database import Cells, Parameters, Quick, Rows

T = TypeVar("T")

_DIALECT = sqlite.dialect(paramstyle="named")
_SPILL_PAGES = 20_000
"""Writing pages out before the commit may sync the disk. Only an import changes this many."""


class SqliteConnection:
    """An async context manager. A statement whose caller is cancelled still runs to its end."""

    def __init__(self, file: Path, busy_seconds: float) -> None:
        self._file, self._busy_seconds = file, busy_seconds
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")

    async def __aenter__(self) -> Self:
        try:
            await self._in_thread(self._open)
        except DBAPIError:
            self._thread.shutdown()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self.driver.interrupt()
        await self.call(Connection.close)
        self._thread.shutdown()

    async def call(self, work: Callable[[Connection], T]) -> T:
        return await self._in_thread(lambda: work(self._connection))

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        def to_its_end(connection: Connection) -> Rows:
            result = connection.execute(statement, parameters)
            return cast(Rows, result.freeze()() if result.returns_rows else result)

        return await self.call(to_its_end)

    def run(self, quick: Quick, parameters: Mapping[str, Any]) -> Cells:
        """On the event loop, so only while the thread is idle and no lock can be waited for."""
        sql, constants = _compiled(quick, tuple(parameters))
        return self.run_sql(sql, {**constants, **parameters})

    def run_sql(self, sql: str, parameters: Mapping[str, Any] | tuple[()] = ()) -> Cells:
        try:
            return self.driver.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error

    async def run_sql_in_thread(self, sql: str) -> None:
        await self._in_thread(lambda: self.run_sql(sql))

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(work)))

    def _open(self) -> None:
        def connect() -> sqlite3.Connection:
            self.driver = sqlite3.connect(self._file, self._busy_seconds, check_same_thread=False)
            return self.driver

        self._connection = create_engine(
            "sqlite://",
            creator=connect,
            poolclass=NullPool,  # the connection stays open
            isolation_level="AUTOCOMMIT",  # we say BEGIN and COMMIT ourselves
            hide_parameters=True,
        ).connect()
        try:
            self._connection.execute(text("PRAGMA synchronous=FULL"))
            self._connection.execute(text(f"PRAGMA cache_spill={_SPILL_PAGES}"))
        except DBAPIError:  # the first statement is the one that a damaged file fails
            self._connection.close()
            raise


@cache
def _compiled(quick: Quick, names: tuple[str, ...]) -> tuple[str, Mapping[str, Any]]:
    statement: Any = quick.statement(sqlite.insert)
    compiled = statement.compile(dialect=_DIALECT, column_keys=names)
    return compiled.string, compiled.params
