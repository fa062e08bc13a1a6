"""SQLite's transactions under an event loop.

A statement takes less time than a trip to a thread would, so statements run on the loop. Only
what can be slow goes to a thread: a commit, which waits for the disk, and a long read.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import cast

from sqlalchemy import Connection, Engine, Executable
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, OperationalError

from core.ledger.database import Parameters, Rows, Transaction

BUSY_SECONDS = 30
"""How long to wait for another process that is writing."""

_BUSY_PAUSE = 0.005
_SHORT_READ_SECONDS = 0.003
_STEPS_BETWEEN_LOOKS = 1000


class _SqliteTransaction(Transaction):
    insert = staticmethod(sqlite.insert)

    async def lock(self, name: str) -> None:
        """Writers have the whole file to themselves already."""


class _Reader(_SqliteTransaction):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine, self.connection = engine, engine.connect()
        self._deadline = 0.0
        _driver(self.connection).set_progress_handler(self._is_late, _STEPS_BETWEEN_LOOKS)

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        self._deadline = monotonic() + _SHORT_READ_SECONDS
        try:
            return _fetched(self.connection, statement, parameters)
        except OperationalError as error:
            if not _has_code(error, sqlite3.SQLITE_INTERRUPT):
                raise
        return await asyncio.to_thread(self._at_leisure, statement, parameters)

    def _is_late(self) -> bool:
        return monotonic() > self._deadline

    def _at_leisure(self, statement: Executable, parameters: Parameters) -> Rows:
        with self._engine.connect() as connection:
            return _fetched(connection, statement, parameters)


class _Write(_SqliteTransaction):
    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        return self._connection.execute(statement, parameters)


@dataclass
class _Batch:
    """Writes that share one commit."""

    commit: asyncio.Task[None] = field(init=False)
    after_commit: list[Callable[[], object]] = field(default_factory=list)
    lost_to: BaseException | None = None


class SqliteDatabase:
    """Writes take turns, and those that arrive during a commit share the next one.

    Each is a savepoint, so one that fails undoes only itself. None returns before its commit.
    """

    def __init__(self, engine: Engine) -> None:
        self._reader = _Reader(engine)
        self.writer = engine.connect()
        self.writer.exec_driver_sql("PRAGMA synchronous=FULL")
        self.writer.exec_driver_sql("PRAGMA busy_timeout=0")  # `_begin` does the waiting
        self._turn = asyncio.Lock()
        self._batch: _Batch | None = None
        self._commits: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        yield self._reader

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        tx = _Write(self.writer)
        async with self._turn:
            batch = self._batch or await self._begin()
            with self._savepoint(batch):
                yield tx
            batch.after_commit += tx.after_commit
        await asyncio.shield(batch.commit)

    async def close(self) -> None:
        if self._commits:
            await asyncio.wait(self._commits)
        self._reader.connection.close()
        self.writer.close()

    async def _begin(self) -> _Batch:
        deadline = monotonic() + BUSY_SECONDS
        while True:
            try:
                self.writer.exec_driver_sql("BEGIN IMMEDIATE")
                break
            except OperationalError as error:
                if not _has_code(error, sqlite3.SQLITE_BUSY) or monotonic() > deadline:
                    raise
            await asyncio.sleep(_BUSY_PAUSE)
        self._batch = batch = _Batch()
        batch.commit = asyncio.create_task(self._commit(batch))
        batch.commit.add_done_callback(self._forget)
        self._commits.add(batch.commit)
        return batch

    @contextmanager
    def _savepoint(self, batch: _Batch) -> Iterator[None]:
        try:
            self.writer.exec_driver_sql("SAVEPOINT write")
            yield
            self.writer.exec_driver_sql("RELEASE write")
        except BaseException as error:
            try:
                self.writer.exec_driver_sql("ROLLBACK TO write")
                self.writer.exec_driver_sql("RELEASE write")
            except DBAPIError as failure:  # on a full disk, SQLite may drop the whole transaction
                batch.lost_to = error if isinstance(error, DBAPIError) else failure
                self._end_batch()
            raise

    async def _commit(self, batch: _Batch) -> None:
        async with self._turn:  # behind the writes that are waiting, which therefore join
            if batch.lost_to:
                raise batch.lost_to
            try:
                await asyncio.to_thread(self.writer.exec_driver_sql, "COMMIT")
            finally:
                self._end_batch()
        for callback in batch.after_commit:
            callback()

    def _end_batch(self) -> None:
        self._batch = None
        with suppress(sqlite3.Error):
            _driver(self.writer).rollback()  # does nothing after a commit

    def _forget(self, commit: asyncio.Task[None]) -> None:
        self._commits.discard(commit)
        if not commit.cancelled():
            commit.exception()  # its writers get it; if none is left, it concerns nobody


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _fetched(connection: Connection, statement: Executable, parameters: Parameters) -> Rows:
    return cast(Rows, connection.execute(statement, parameters).freeze()())


def _has_code(error: OperationalError, code: int) -> bool:
    """The low byte of an extended code is its primary one."""
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == code
