"""Calling the service from a command."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from bot.cli.screen import warn
from core.locales import Language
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


def call(use: Callable[["Magi", Operator], Awaitable[T]]) -> T:
    """Open the ledger and the models for as long as `use` runs."""
    from bot.app import open_magi
    from bot.settings import load_settings

    settings = load_settings()

    async def run() -> T:
        async with open_magi(settings) as magi:
            with operator(Operator(language=settings.language or Language.EN)) as caller:
                return await use(magi, caller)

    return asyncio.run(run())
