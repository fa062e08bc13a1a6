"""Keeping what has been paid for in memory, for as long as the ledger takes no writes."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from core.ledger.database import STORAGE_ERRORS, Ledger, Transaction

log = logging.getLogger(__name__)

T = TypeVar("T")

# PostgreSQL's codes for: no connection, read only, out of resources, shut down, failing disk.
_PASSING_STATES = ("08", "25006", "53", "57", "58")


@dataclass
class Outage:
    """Lasts while any write is waiting. The first to wait enters `notice` for all of them."""

    notice: Callable[[], AbstractAsyncContextManager[None]]
    waiting: int = 0

    @asynccontextmanager
    async def waited_out(self) -> AsyncIterator[None]:
        first = not self.waiting
        self.waiting += 1
        try:
            async with AsyncExitStack() as stack:
                if first:
                    await stack.enter_async_context(self.notice())
                yield
        finally:
            self.waiting -= 1


@dataclass(frozen=True)
class PatientLedger(Ledger):
    """The server's ledger. A terminal gives up in seconds, since someone there can act on it."""

    outage: Outage

    async def insist(self, save: Callable[[Transaction], Awaitable[T]]) -> T:
        async with AsyncExitStack() as stack:
            waiting = False
            while True:
                try:
                    return await super().insist(save)
                except STORAGE_ERRORS as error:
                    if not _may_pass(error):
                        raise
                    if not waiting:
                        log.exception("The ledger takes no writes; the result waits in memory")
                        await stack.enter_async_context(self.outage.waited_out())
                        waiting = True


def _may_pass(error: Exception) -> bool:
    """Whether the fault lies with the storage, and not with what was to be stored."""
    if not isinstance(error, DBAPIError) or isinstance(error, OperationalError | InterfaceError):
        return True
    state = getattr(error.orig, "sqlstate", None) or ""
    return error.connection_invalidated or state.startswith(_PASSING_STATES)
