"""One shard's connection to the gateway, kept open until Discord says that it never can be.

discord.py speaks the protocol. Its own way of reconnecting is not used: it ends the client if a
second try is closed early, drops a session after one failed resume, and closes REST as it ends.
"""

import asyncio
import logging
import random
import time
from contextlib import suppress

import aiohttp
import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from yarl import URL

from bot.discord.installation import FINAL_CLOSES
from core.findings import Finding

log = logging.getLogger(__name__)

PAUSES = (0, 1, 2, 4, 8, 15, 30, 60, 90)
"""Between tries. The last keeps a whole day of them under Discord's 1,000 logins."""
LOGIN_GAP = 5
"""Seconds that Discord wants between two new sessions."""

_STEADY_SECONDS = 90
_HANDSHAKE_SECONDS = 30
_GOODBYE_SECONDS = 2
_REGIONAL_TRIES = 3
_SESSION_OVER = (4007, 4009)
_END_SESSION, _KEEP_SESSION = 1000, 4000
_OUTAGES = (ReconnectWebSocket, discord.ConnectionClosed, aiohttp.ClientError, OSError)


class Logins:
    """Spaces the new sessions of all shards."""

    def __init__(self) -> None:
        self._next = 0.0

    async def turn(self) -> None:
        now = time.monotonic()
        wait = max(self._next - now, 0)
        self._next = now + wait + LOGIN_GAP
        await asyncio.sleep(wait)


class Shard:
    def __init__(self, client: discord.Client, id: int, url: URL, logins: Logins) -> None:
        self.client = client
        self.up = asyncio.Event()
        self._id = id
        self._url = url
        self._logins = logins
        self._socket: DiscordWebSocket | None = None
        """The latest one, which knows the session."""
        self._misses = 0

    async def hold(self) -> Finding:
        """Stay connected, and return the cause once that is impossible."""
        tries = 0
        try:
            while True:
                since = time.monotonic()
                try:
                    await self.listen()
                except _OUTAGES as error:
                    if isinstance(error, discord.ConnectionClosed) and error.code in FINAL_CLOSES:
                        return FINAL_CLOSES[error.code]
                    if self._misses:
                        log.warning("Discord's gateway is out of reach: %s", type(error).__name__)
                except Exception:
                    log.exception("An event from Discord could not be read")
                if self.up.is_set() and time.monotonic() - since > _STEADY_SECONDS:
                    tries = 0
                await self._close(_KEEP_SESSION)
                await asyncio.sleep(PAUSES[min(tries, len(PAUSES) - 1)] * random.uniform(1, 1.25))
                tries += 1
        finally:
            await self._close(_END_SESSION)

    async def listen(self) -> None:
        """Receive events on one connection, until it fails."""
        last = self._socket
        if last and (not last.session_id or last.socket.close_code in _SESSION_OVER):
            last = None
        if last is None:
            await self._logins.turn()
        # A firewall may let only the main host through. Discord says if a session is beyond saving.
        url = last.gateway if last and self._misses < _REGIONAL_TRIES else self._url
        self._misses += 1
        async with asyncio.timeout(_HANDSHAKE_SECONDS):
            socket = self._socket = await DiscordWebSocket.from_client(
                self.client,
                initial=True,  # or it would wait for a turn again
                gateway=url,
                shard_id=self._id,
                resume=last is not None,
                session=last.session_id if last else None,
                sequence=last.sequence if last else None,
            )
            greetings = [socket.wait_for(event, lambda _: True) for event in ("READY", "RESUMED")]
            while not any(greeting.done() for greeting in greetings):
                await socket.poll_event()
        self._misses = 0
        self.up.set()
        while True:
            await socket.poll_event()

    async def _close(self, code: int) -> None:
        self.up.clear()
        if self._socket:
            with suppress(*_OUTAGES):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await self._socket.close(code)
