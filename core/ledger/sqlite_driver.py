"""aiosqlite with one trip to its thread for each statement.

SQLAlchemy makes four: to open a cursor, execute, fetch and close. Each costs more than a typical
statement does, and writers wait in line for all of them.
"""

import sqlite3
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, Self

import aiosqlite


class _Cursor:
    """Holds a finished statement's results."""

    description: Any = None
    lastrowid: int | None = None
    rowcount = -1

    def __init__(self, connection: "_Connection") -> None:
        self._connection = connection
        self._rows: list[Any] = []

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._run(lambda raw: raw.execute(sql, parameters))

    async def executemany(self, sql: str, rows: Iterable[Any]) -> None:
        await self._run(lambda raw: raw.executemany(sql, rows))

    async def fetchall(self) -> list[Any]:
        return self._rows

    async def close(self) -> None:
        """The real cursor was read to its end in the thread."""

    async def _run(self, statement: Callable[[sqlite3.Connection], sqlite3.Cursor]) -> None:
        cursor, self._rows = await self._connection.run_to_end(statement)
        self.description, self.rowcount = cursor.description, cursor.rowcount
        self.lastrowid = cursor.lastrowid


class _Connection(aiosqlite.Connection):
    def cursor(self) -> Any:
        return _Cursor(self)

    async def run_to_end(
        self, statement: Callable[[sqlite3.Connection], sqlite3.Cursor]
    ) -> tuple[sqlite3.Cursor, list[Any]]:
        def run() -> tuple[sqlite3.Cursor, list[Any]]:
            cursor = statement(self._conn)
            return cursor, cursor.fetchall()

        return await self._execute(run)  # type: ignore[no-untyped-call, no-any-return]


async def connect(file: Path, busy_seconds: float) -> aiosqlite.Connection:
    opening = partial(sqlite3.connect, file, timeout=busy_seconds, check_same_thread=False)
    connection = _Connection(opening, iter_chunk_size=64)
    connection._thread.daemon = True  # as SQLAlchemy's own are, or one left open blocks the exit
    await connection
    try:
        await connection.execute_fetchall("PRAGMA synchronous=FULL")
    except BaseException:  # this first statement is the one that a damaged file fails
        await connection.close()
        raise
    return connection
