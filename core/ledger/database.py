"""Transactions on the ledger, the same on SQLite and PostgreSQL."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel
from sqlalchemy import CursorResult, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R", bound=BaseModel)

Insert = Callable[[Table], sqlite.Insert | postgresql.Insert]
Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
Rows = CursorResult[*tuple[Any, ...]]
Cells = Sequence[Sequence[Any]]

STORAGE_ERRORS = (DBAPIError, OSError)
_SAVE_PAUSES = (0.2, 1, 3)


class Duplicate(Exception):
    """This was stored before. Raised inside a transaction, so that the rest is rolled back."""


class Quick:
    """A statement that every vote runs, so it is built and compiled once.

    SQLite runs it on the event loop: it must reach a few rows, by an index. An upsert is given as
    a function, since each database has an INSERT of its own.
    """

    def __init__(self, statement: Executable | Callable[[Insert], Executable]) -> None:
        self.statement = cache(statement if callable(statement) else lambda _: statement)


class Transaction(ABC):
    insert: Insert
    """Makes an INSERT that can say what to do on a conflict."""

    def __init__(self) -> None:
        self.after_commit: list[Callable[[], object]] = []

    @abstractmethod
    async def execute(self, statement: Executable, parameters: Parameters = None) -> Rows: ...

    @abstractmethod
    async def lock(self, name: str) -> None:
        """Keep others who lock this name waiting until the end, though no row has it yet."""

    @abstractmethod
    async def run(self, quick: Quick, /, **parameters: Any) -> Cells: ...

    async def value(self, quick: Quick, /, **parameters: Any) -> Any:
        """The first cell, or None if there is no row."""
        rows = await self.run(quick, **parameters)
        return rows[0][0] if rows else None

    async def records(self, kind: type[R], bodies: Executable | Quick, /, **given: Any) -> list[R]:
        if isinstance(bodies, Quick):
            rows = await self.run(bodies, **given)
        else:
            rows = (await self.execute(bodies, given)).all()
        return [kind.model_validate_json(row[0]) for row in rows]

    async def record(self, kind: type[R], body: Executable | Quick, /, **given: Any) -> R | None:
        return next(iter(await self.records(kind, body, **given)), None)


class Database(Protocol):
    def read(self) -> AbstractAsyncContextManager[Transaction]: ...

    def write(self) -> AbstractAsyncContextManager[Transaction]: ...


@dataclass(frozen=True)
class Ledger:
    database: Database

    def read(self) -> AbstractAsyncContextManager[Transaction]:
        """Each query sees what has been committed when it starts."""
        return self.database.read()

    def write(self) -> AbstractAsyncContextManager[Transaction]:
        """All or nothing, and on disk when the block ends.

        Other writes may be waiting: never nest transactions, or wait for anything else inside one.
        """
        return self.database.write()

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
