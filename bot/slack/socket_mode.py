"""The Socket Mode connection.

Slack's own client retries a spent address for ever, drops its socket with acks still due, and
cannot share our session and so our proxy rule.
"""

import asyncio
import json
import logging
import time
from contextlib import suppress

import aiohttp
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest

from bot.slack.api import Api, Json, SlackError

log = logging.getLogger(__name__)

_PAUSES = (0, 1, 2, 5, 10, 30)
"""Seconds before each new try, until a connection lasts."""
_LASTING_SECONDS = 60


class SocketMode:
    def __init__(self, api: Api, app: AsyncApp, app_token: str) -> None:
        self._api, self._app, self._app_token = api, app, app_token
        self._connections: list[_Connection] = []
        self._renewing: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        return any(connection.is_open for connection in self._connections)

    async def open(self, url: str) -> None:
        """Raises SlackError. Once it has returned, the connection renews itself."""
        await self._connect(url)
        self._renewing = asyncio.create_task(self._renew_for_ever())

    async def shut(self) -> None:
        if self._renewing:
            self._renewing.cancel()
            await asyncio.wait([self._renewing])
        await asyncio.gather(*(connection.shut() for connection in self._connections))

    async def _connect(self, url: str) -> None:
        self._connections.append(_Connection(await self._api.websocket(url), self._app))

    async def _renew_for_ever(self) -> None:
        """The new connection opens before the old one shuts, so that nothing falls between."""
        tries = 0
        while True:
            if self._connections:
                since = time.monotonic()
                await self._connections[0].ending.wait()
                tries = 0 if time.monotonic() - since > _LASTING_SECONDS else tries
            old = list(self._connections)
            await asyncio.sleep(_PAUSES[min(tries, len(_PAUSES) - 1)])
            tries += 1
            try:
                await self._connect(await self._api.socket_url(self._app_token))
            except SlackError as error:
                log.warning("Could not reconnect to Slack (%s). Trying again", error.code)
            for connection in old:
                await connection.finish()
                self._connections.remove(connection)


class _Connection:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, app: AsyncApp) -> None:
        self.ending = asyncio.Event()
        self._socket, self._app = socket, app
        self._taking = True
        self._unacknowledged: set[asyncio.Task[None]] = set()
        self._reading = asyncio.create_task(self._read())

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    async def finish(self) -> None:
        """Close at the first moment when no ack is due."""
        while self._unacknowledged:
            await asyncio.wait(self._unacknowledged)
        self._taking = False
        await self._socket.close()
        await asyncio.wait([self._reading])

    async def shut(self) -> None:
        self._taking = False
        await self.finish()

    async def _read(self) -> None:
        try:
            async for frame in self._socket:
                if frame.type is aiohttp.WSMsgType.TEXT and frame.data.startswith("{"):
                    self._take(frame.json())
        finally:
            self.ending.set()

    def _take(self, envelope: Json) -> None:
        if envelope.get("type") == "disconnect":
            if envelope.get("reason") == "link_disabled":
                log.error("Socket Mode was turned off in the Slack app's settings")
            self.ending.set()
        elif "envelope_id" in envelope and self._taking:
            task = asyncio.create_task(self._answer(envelope))
            self._unacknowledged.add(task)
            task.add_done_callback(self._unacknowledged.discard)

    async def _answer(self, envelope: Json) -> None:
        request = AsyncBoltRequest(mode="socket_mode", body=envelope["payload"])
        response = await self._app.async_dispatch(request)
        if response.status == 200:
            payload = {"payload": json.loads(response.body)} if response.body else {}
            with suppress(aiohttp.ClientError, ConnectionError):  # Slack tells the person
                await self._socket.send_json({"envelope_id": envelope["envelope_id"], **payload})
