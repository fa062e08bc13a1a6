"""The discord.py client: what it listens to, and its gateway connection."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.discord.installation import Misconfigured, portal_problems
from bot.discord.settings import DiscordSettings
from core.findings import SetupError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 60
_SPARE_LOGINS = 20


class Client(discord.AutoShardedClient):
    """Opens as many shards as Discord asks for."""

    def __init__(
        self,
        settings: DiscordSettings,
        commands: list[dict[str, Any]],
        on_interaction: Callable[[discord.Interaction], Awaitable[None]],
        on_message: Callable[[discord.Message], Awaitable[None]],
    ) -> None:
        super().__init__(
            intents=discord.Intents(
                guilds=True, messages=True, message_content=settings.read_threads
            ),
            # The one mention policy. The library applies it to every edit that has content.
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.on_interaction = on_interaction
        self.on_message = on_message
        self._settings = settings
        self._commands = commands
        self._shards_down: set[int] = set()
        self._first_shard_up = asyncio.Event()
        self._gateway: asyncio.Task[None] | None = None

    @property
    def listening(self) -> bool:
        running = self._gateway is not None and not self._gateway.done()
        return running and self._first_shard_up.is_set() and not self._shards_down

    async def setup_hook(self) -> None:
        """Register the commands, if this is the process that will receive them."""
        if not self._settings.gateway:
            return
        assert self.application
        if problem := next(portal_problems(self.application, self._settings), None):
            raise Misconfigured(problem)
        commands: list[Any] = self._commands
        try:
            await self.http.bulk_upsert_global_commands(self.application.id, commands)
        except discord.HTTPException as error:
            raise SetupError(f"Discord did not register the commands: {error}") from error

    async def listen(self) -> None:
        """Open the gateway, and return once events can arrive."""
        if (await self.fetch_session_start_limits()).remaining < _SPARE_LOGINS:
            raise SetupError(
                "This bot has nearly used up its Discord logins for the day, and Discord resets "
                "the token of one that does. Find what keeps restarting it, then wait a day."
            )
        self._gateway = asyncio.create_task(self.connect())
        up = asyncio.create_task(self._first_shard_up.wait())
        await asyncio.wait(
            (self._gateway, up), timeout=_CONNECT_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )
        up.cancel()
        if self._gateway.done():
            self._gateway.result()
        if not self._first_shard_up.is_set():
            raise TimeoutError("the gateway did not answer")
        self._gateway.add_done_callback(_report_failure)

    async def hang_up(self) -> None:
        await self.close()
        if self._gateway:
            self._gateway.cancel()
            await asyncio.wait([self._gateway])

    async def on_shard_connect(self, shard_id: int) -> None:
        self._shards_down.discard(shard_id)
        self._first_shard_up.set()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shards_down.discard(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shards_down.add(shard_id)


def quieten_library() -> None:
    """Its debug lines hold whole payloads, with tokens and questions, and we need no voice."""
    library = logging.getLogger("discord")
    library.setLevel(max(library.getEffectiveLevel(), logging.INFO))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _report_failure(gateway: asyncio.Task[None]) -> None:
    if not gateway.cancelled() and (error := gateway.exception()):
        log.error("Discord closed the gateway for good: %s. Run `magi doctor`.", error)
