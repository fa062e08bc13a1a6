"""SQLite's transactions: readers beside one writer, whose writes share their commits."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Executable
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, OperationalError

from core.ledger.database import Cells, Parameters, Quick, Rows, Transaction
from core.ledger.sqlite_connection import SqliteConnection


class _SqliteTransaction(Transaction):
    insert = staticmethod(sqlite.insert)

    def __init__(self, connection: SqliteConnection) -> None:
        super().__init__()
        self.connection = connection

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        return await self.connection.execute(statement, parameters)

    async def run(self, quick: Quick, /, **parameters: Any) -> Cells:
        return self.connection.run(quick, parameters)

    async def lock(self, name: str) -> None:
        """Writers have the whole file to themselves already."""


class _Reading(_SqliteTransaction):
    """Its own connection is for quick statements. Any other waits for one that is free."""

    def __init__(self, connection: SqliteConnection, free: asyncio.Queue[SqliteConnection]) -> None:
        super().__init__(connection)
        self._free = free

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        reader = await self._free.get()
        try:
            return await reader.execute(statement, parameters)
        finally:
            self._free.put_nowait(reader)

    async def run(self, quick: Quick, /, **parameters: Any) -> Cells:
        try:
            return self.connection.run(quick, parameters)
        except OperationalError:  # locked, as during recovery from a crash: wait in a thread
            return (await self.execute(quick.statement(self.insert), parameters)).all()


@dataclass
class _Batch:
    """Writes that share one commit."""

    commit: asyncio.Task[None] = field(init=False)
    after_commit: list[Callable[[], object]] = field(default_factory=list)
    lost_to: Exception | None = None


class SqliteDatabase:
    """Writes take turns, and those that arrive during a commit share the next one.

    Each is a savepoint, so one that fails undoes only itself. None returns before its commit.
    """

    def __init__(
        self, writer: SqliteConnection, quick_reader: SqliteConnection, *readers: SqliteConnection
    ) -> None:
        self.writer, self._quick_reader = writer, quick_reader
        quick_reader.run_sql("PRAGMA busy_timeout=0")
        self._readers: asyncio.LifoQueue[SqliteConnection] = asyncio.LifoQueue()
        for reader in readers:
            self._readers.put_nowait(reader)
        self._turn = asyncio.Lock()
        self._batch: _Batch | None = None
        self._commits: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        yield _Reading(self._quick_reader, self._readers)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        tx = _SqliteTransaction(self.writer)
        async with self._turn:
            joining, has_savepoint = self._batch is not None, False
            batch = self._batch or self._new_batch()
            try:
                if joining:
                    self.writer.run_sql("SAVEPOINT write")
                    has_savepoint = True
                else:  # it may have to wait for another process
                    await self.writer.run_sql_in_thread("BEGIN IMMEDIATE")
                yield tx
                if has_savepoint:
                    self.writer.run_sql("RELEASE write")
            except BaseException as error:
                await self._undo(batch, error, has_savepoint)
                raise
            batch.after_commit += tx.after_commit
        await asyncio.shield(batch.commit)

    async def finish(self) -> None:
        if self._commits:
            await asyncio.wait(self._commits)

    def _new_batch(self) -> _Batch:
        self._batch = batch = _Batch()
        batch.commit = asyncio.create_task(self._commit(batch))
        batch.commit.add_done_callback(self._forget)
        self._commits.add(batch.commit)
        return batch

    async def _undo(self, batch: _Batch, error: BaseException, has_savepoint: bool) -> None:
        """A full disk can take the whole batch with it.

        It goes through the thread, where a cancelled write's last statement may still be running.
        """
        batch.lost_to = error if isinstance(error, DBAPIError) else OSError("a commit was given up")
        try:
            with suppress(DBAPIError):
                if has_savepoint:
                    await self.writer.run_sql_in_thread("ROLLBACK TO write")
                    batch.lost_to = None
        finally:
            if batch.lost_to:
                await self._roll_back()

    async def _commit(self, batch: _Batch) -> None:
        async with self._turn:  # behind the writes that are waiting, which therefore join
            if batch.lost_to:
                raise batch.lost_to
            try:
                await self.writer.run_sql_in_thread("COMMIT")
                self._batch = None
            except BaseException:
                await self._roll_back()
                raise
        for callback in batch.after_commit:
            callback()

    async def _roll_back(self) -> None:
        self._batch = None
        with suppress(DBAPIError):
            await self.writer.run_sql_in_thread("ROLLBACK")

    def _forget(self, commit: asyncio.Task[None]) -> None:
        self._commits.discard(commit)
        if not commit.cancelled():
            commit.exception()  # its writers get it; if none is left, it concerns nobody
