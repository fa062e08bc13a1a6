"""Transactions on the ledger, the same on SQLite and PostgreSQL."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel
from sqlalchemy import CursorResult, Executable, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R", bound=BaseModel)

STORAGE_ERRORS = (DBAPIError, OSError)
_SAVE_PAUSES = (0.2, 1, 3)


class Duplicate(Exception):
    """This was stored before. Raised inside a transaction, so that the rest is rolled back."""


@dataclass
class Transaction:
    connection: AsyncConnection
    after_commit: list[Callable[[], object]] = field(default_factory=list)

    async def execute(self, statement: Executable) -> CursorResult[*tuple[Any, ...]]:
        return await self.connection.execute(statement)

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can say what to do on a conflict."""
        dialect = sqlite if self.connection.dialect.name == "sqlite" else postgresql
        statement: sqlite.Insert | postgresql.Insert = dialect.insert(table)
        return statement

    async def lock(self, name: str) -> None:
        """Keep others who lock this name waiting until the end, though no row has it yet."""
        if self.connection.dialect.name == "postgresql":
            await self.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))

    async def records(self, kind: type[R], bodies: Executable) -> list[R]:
        return [kind.model_validate_json(body) for body in (await self.execute(bodies)).scalars()]

    async def record(self, kind: type[R], body: Executable) -> R | None:
        return next(iter(await self.records(kind, body)), None)


@dataclass(frozen=True)
class Ledger:
    """SQLite has one connection: never nest transactions, or wait for anything else inside one."""

    engine: AsyncEngine

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        async with self.engine.connect() as connection:
            yield Transaction(connection)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        async with self.engine.begin() as connection:
            tx = Transaction(connection)
            if connection.dialect.name == "sqlite":
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx
        for callback in tx.after_commit:
            callback()

    async def insist(self, save: Callable[[Transaction], Awaitable[T]]) -> T:
        """Try a write several times, for results that would cost something to get again."""
        for pause in _SAVE_PAUSES:
            try:
                async with self.write() as tx:
                    return await save(tx)
            except STORAGE_ERRORS as error:
                log.warning("The ledger refused a write (%s); trying again", type(error).__name__)
                await asyncio.sleep(pause)
        async with self.write() as tx:
            return await save(tx)
