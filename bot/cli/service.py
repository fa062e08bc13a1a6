"""Calling the service from a command."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import warn
from bot.client.address import server_address
from bot.client.interface import Client
from core.records import TERMINAL
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

T = TypeVar("T")


@contextmanager
def operator(caller: Operator | None = None) -> Iterator[Operator]:
    """The caller of a command, who is told afterwards of any secret that was masked."""
    caller = caller or Operator()
    try:
        yield caller
    finally:
        if caller.leaked_by:
            warn(
                "Your text held what looks like a key or token. MAGI masked it, but it may be in "
                "a file or in your shell's history: please rotate it."
            )


def call(use: Callable[["Magi", Operator], Awaitable[T]], *, runs_votes: bool = False) -> T:
    """Open the ledger and the models for as long as `use` runs."""
    from bot.app import open_magi, open_standalone
    from bot.settings import load_settings

    settings = load_settings()

    async def run() -> T:
        async with (open_standalone if runs_votes else open_magi)(settings) as magi:
            with operator(Operator(language=settings.default_language)) as caller:
                return await use(magi, caller)

    return asyncio.run(run())


def connect(
    use: Callable[[Client], Awaitable[T]], *, workspace: str | None = None, key: str = ""
) -> T:
    """Run `use` on the server at MAGI_URL, or else on the ledger.

    There, the operator may enter a whole `workspace`, or the channel of the record with `key`.
    """

    async def locally(magi: "Magi", caller: Operator) -> T:
        from bot.client.local import LocalClient

        if key and (scope := await magi.history.scope_of(caller, key)):
            caller.scope = scope
        elif workspace is not None:
            await enter(magi, caller, workspace)
        return await use(LocalClient(magi, caller))

    if (address := server_address()) is None:
        return call(locally, runs_votes=True)
    if workspace not in (None, TERMINAL.workspace):
        fail("--workspace does not go with MAGI_URL: a token sees one channel.", WRONG_USAGE)

    async def remotely() -> T:
        from bot.client.remote import open_remote

        async with open_remote(address, warn) as client:
            return await use(client)

    return asyncio.run(remotely())


async def enter(magi: "Magi", caller: Operator, workspace: str) -> None:
    known = await magi.history.workspaces(caller)
    if workspace not in known and workspace != TERMINAL.workspace:
        others = f" It has: {', '.join(list(known)[:20])}." if known else ""
        fail(f"The ledger has no decisions of the workspace {workspace}.{others}")
    caller.scope = known.get(workspace, TERMINAL)
