"""Connecting to the platforms, each on its own, and noticing when one is lost for good."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, repeat

from bot.app import Bot
from bot.chat.adapter import Adapter, Unreachable
from core.findings import SetupError

log = logging.getLogger(__name__)

RETRY_PAUSES: Sequence[float] = (1, 2, 5, 15, 30)
_STRAGGLER_SECONDS = 10
"""How long the start waits for a silent platform, once another has answered or failed to."""


class Connections:
    def __init__(self, bot: Bot, adapters: Sequence[Adapter]) -> None:
        self._bot, self._adapters = bot, adapters
        self._tasks: list[asyncio.Task[object]] = []
        self._lives: list[asyncio.Task[str]] = []

    async def open(self) -> None:
        """Try each platform once. Raises SetupError if one of them needs the operator."""
        tries = [asyncio.create_task(adapter.start()) for adapter in self._adapters]
        for adapter, first_try in zip(self._adapters, tries, strict=True):
            self._bot.attach(adapter)
            self._bot.unreached[adapter.platform] = asyncio.get_running_loop().create_future()
            self._lives.append(asyncio.create_task(self._live(adapter, first_try)))
        self._tasks = [*tries, *self._lives]
        if tries:
            await asyncio.wait(tries, return_when=asyncio.FIRST_COMPLETED)
            done, _ = await asyncio.wait(tries, timeout=_STRAGGLER_SECONDS)
            for error in (each.exception() for each in done):
                if error and not isinstance(error, Unreachable):
                    raise error

    async def watch(self) -> None:
        """Raises SetupError when the last platform is lost. With none at all, it never ends."""
        if not self._lives:
            await asyncio.Future[None]()
        causes = await asyncio.gather(*self._lives)
        raise SetupError(" ".join(("No platform is left.", *causes)))

    async def drain(self) -> None:
        await self._stop_trying()
        await asyncio.gather(*(adapter.drain() for adapter in self._adapters))

    async def close(self) -> None:
        await self._stop_trying()
        await asyncio.gather(*(adapter.close() for adapter in self._adapters))

    async def _live(self, adapter: Adapter, first_try: asyncio.Task[None]) -> str:
        """Return why the platform is lost for good."""
        try:
            await self._connect(adapter, first_try)
            self._bot.unreached.pop(adapter.platform).set_result(None)
            cause = await adapter.ended()
        except SetupError as error:
            cause = str(error)
        log.error("%s is lost for good. %s", adapter.platform.title(), cause)
        return cause

    async def _connect(self, adapter: Adapter, first_try: asyncio.Task[None]) -> None:
        name = adapter.platform.title()
        try:
            await first_try
            return
        except Unreachable as error:
            log.warning("%s is tried again until it answers, and its cards wait. %s", name, error)
        for pause in chain(RETRY_PAUSES, repeat(RETRY_PAUSES[-1])):
            await asyncio.sleep(pause)
            with suppress(Unreachable):
                await adapter.start()
                break
        log.info("%s has answered", name)

    async def _stop_trying(self) -> None:
        for task in self._tasks:
            task.cancel()
        for reached in self._bot.unreached.values():
            reached.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
