"""The discord.py client: what it listens to, and the life of its connections."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from yarl import URL

from bot.chat.adapter import Misconfigured
from bot.discord.errors import is_lasting
from bot.discord.gateway import Logins, Shard
from bot.discord.installation import REFUSED_TOKEN, log_in, portal_problems, setup_errors
from bot.discord.settings import DiscordSettings
from core.findings import Finding, SetupError

log = logging.getLogger(__name__)

START_SECONDS = 60
TOKEN_CHECK_SECONDS = 300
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
            # For whatever is not a card, which says whom it may notify.
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.on_interaction = on_interaction
        self.on_message = on_message
        self.logged_in = False
        self._settings = settings
        self._commands = commands
        self._shards: list[Shard] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._loss: Finding | None = None
        self._lost = asyncio.Event()

    @property
    def listening(self) -> bool:
        alive = self.logged_in and not self._lost.is_set()
        opened = bool(self._shards) or not self._settings.gateway
        return alive and opened and all(shard.up.is_set() for shard in self._shards)

    async def call_up(self) -> None:
        """Return once events can arrive. After a failure, it can be called again."""
        self._lost.clear()
        try:
            with setup_errors():
                async with asyncio.timeout(START_SECONDS):
                    await log_in(self, self._settings)
                    self.logged_in = True
                    if self._settings.gateway:
                        await self._register_commands()
                        await self._open_gateway()
                    else:
                        self._keep(self._watch_token)
        except BaseException:
            await self.hang_up()
            raise

    async def lost(self) -> Misconfigured:
        """Wait until no event can arrive any more. REST stays open for the jobs in hand."""
        await self._lost.wait()
        assert self._loss
        return Misconfigured(self._loss)

    async def hang_up(self) -> None:
        self.logged_in = False
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._shards, self._tasks = [], []
        await self.http.close()

    async def _register_commands(self) -> None:
        assert self.application
        if problem := next(portal_problems(self.application, self._settings), None):
            raise Misconfigured(problem)
        commands: list[Any] = self._commands
        try:
            await self.http.bulk_upsert_global_commands(self.application.id, commands)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
            raise SetupError(f"Discord did not register the commands: {error}") from error

    async def _open_gateway(self) -> None:
        count, url, limit = await self.http.get_bot_gateway()
        if limit["remaining"] < _SPARE_LOGINS:
            raise SetupError(
                "This bot has nearly used up its Discord logins for the day, and Discord resets "
                "the token of one that does. Find what keeps restarting it, then wait a day."
            )
        self._connection.shard_count, self._connection.shard_ids = count, range(count)
        logins = Logins()
        self._shards = [Shard(self, id, URL(url), logins) for id in range(count)]
        for shard in self._shards:
            self._keep(shard.hold)
        waits = [asyncio.create_task(event.wait()) for event in (self._shards[0].up, self._lost)]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if self._lost.is_set():
            raise await self.lost()

    async def _watch_token(self) -> Finding:
        """Without a gateway for Discord to close, a token that was reset shows only if we ask."""
        while True:
            await asyncio.sleep(TOKEN_CHECK_SECONDS)
            with suppress(aiohttp.ClientError, OSError):
                try:
                    await self.application_info()
                except discord.HTTPException as error:
                    if error.status == HTTPStatus.UNAUTHORIZED:
                        return REFUSED_TOKEN

    def _keep(self, connection: Callable[[], Awaitable[Finding]]) -> None:
        async def until_lost() -> None:
            self._loss = await connection()
            self._lost.set()
            log.error("Discord is lost for good. %s %s", self._loss.detail, self._loss.fix)

        self._tasks.append(asyncio.create_task(until_lost()))


def quieten_library() -> None:
    """Its debug lines hold whole payloads, with tokens and questions, and we need no voice."""
    library = logging.getLogger("discord")
    library.setLevel(max(library.getEffectiveLevel(), logging.INFO))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
