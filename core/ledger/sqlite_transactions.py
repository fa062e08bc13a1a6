"""SQLite's transactions: readers beside one writer, whose writes share their commits."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import Executable
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from core.ledger.database import Parameters, Rows, Transaction


class _SqliteTransaction(Transaction):
    insert = staticmethod(sqlite.insert)

    def __init__(self, connection: AsyncConnection) -> None:
        super().__init__()
        self.connection = connection

    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows:
        return await self.connection.execute(statement, parameters)

    async def lock(self, name: str) -> None:
        """Writers have the whole file to themselves already."""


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

    def __init__(self, writer: AsyncConnection, readers: Iterable[AsyncConnection]) -> None:
        self.writer = writer
        self._readers: asyncio.LifoQueue[AsyncConnection] = asyncio.LifoQueue()
        for reader in readers:
            self._readers.put_nowait(reader)
        self._turn = asyncio.Lock()
        self._batch: _Batch | None = None
        self._commits: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        reader = await self._readers.get()
        try:
            if reader.invalidated:  # by a statement that was cancelled half-way
                await reader.rollback()
            yield _SqliteTransaction(reader)
        finally:
            self._readers.put_nowait(reader)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        tx = _SqliteTransaction(self.writer)
        async with self._turn:
            joining, has_savepoint = self._batch is not None, False
            batch = self._batch or self._new_batch()
            try:
                opening = "SAVEPOINT write" if joining else "BEGIN IMMEDIATE"
                await self.writer.exec_driver_sql(opening)
                has_savepoint = joining
                yield tx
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
        """A full disk, or a statement cancelled half-way, can take the whole batch with it."""
        batch.lost_to = error if isinstance(error, DBAPIError) else OSError("a commit was given up")
        try:
            with suppress(SQLAlchemyError):
                if has_savepoint:
                    await self.writer.exec_driver_sql("ROLLBACK TO write")
                    batch.lost_to = None
        finally:
            if batch.lost_to:
                await self._roll_back()

    async def _commit(self, batch: _Batch) -> None:
        async with self._turn:  # behind the writes that are waiting, which therefore join
            if batch.lost_to:
                raise batch.lost_to
            try:
                await self.writer.exec_driver_sql("COMMIT")
                self._batch = None
            except BaseException:
                await self._roll_back()
                raise
        for callback in batch.after_commit:
            callback()

    async def _roll_back(self) -> None:
        self._batch = None
        with suppress(SQLAlchemyError):
            await self.writer.rollback()

    def _forget(self, commit: asyncio.Task[None]) -> None:
        self._commits.discard(commit)
        if not commit.cancelled():
            commit.exception()  # its writers get it; if none is left, it concerns nobody
