"""The Socket Mode connection."""

import asyncio

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.web.async_client import AsyncWebClient

from core.findings import SetupError

_CONNECT_TIMEOUT = 20


class SocketMode(AsyncSocketModeHandler):
    """Bolt's handler, made to fail at the start and to send its last acks at the end."""

    def __init__(self, app: AsyncApp, app_token: str, client: AsyncWebClient) -> None:
        super().__init__(app, app_token, web_client=client)
        self._unacknowledged: set[asyncio.Task[None]] = set()

    @property
    def connected(self) -> bool:
        session = self.client.current_session
        return session is not None and not session.closed and not self.client.stale

    async def open(self, url: str) -> None:
        self.client.wss_uri = url
        try:
            async with asyncio.timeout(_CONNECT_TIMEOUT):
                await self.client.connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise SetupError(
                "Slack took the tokens, but its WebSocket could not be reached. "
                "Check that the firewall and any proxy allow WebSockets."
            ) from None

    async def handle(self, client: SocketModeClient, req: SocketModeRequest) -> None:  # type: ignore[override]
        if task := asyncio.current_task():
            self._unacknowledged.add(task)
            task.add_done_callback(self._unacknowledged.discard)
        await super().handle(client, req)

    async def shut(self) -> None:
        self.client.socket_mode_request_listeners.clear()
        if self._unacknowledged:
            await asyncio.wait(self._unacknowledged)
        await self.client.close()  # type: ignore[no-untyped-call]
