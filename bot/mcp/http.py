"""MCP over HTTP. No session is kept, so any replica can answer, before or after a restart."""

import logging
from contextvars import ContextVar

from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bot.client.interface import Client
from bot.mcp.tools import build_server

logging.getLogger("mcp").setLevel(logging.WARNING)  # below that, it reports every request

# A page on a rebound name looks same-origin, so only its Origin gives it away. Programs send
# none. Host is not checked, since a proxy in front passes on its own public name.
_LOCAL_PAGES_ONLY = TransportSecuritySettings(
    validate_host=False,
    allowed_origins=[f"http://{host}:*" for host in ("localhost", "127.0.0.1", "[::1]")],
)
_client: ContextVar[Client] = ContextVar("client")
_server = build_server(_client.get)


class McpResponse(Response):
    """Hands the request, whose body is still unread, to the SDK."""

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _client.set(self._client)
        _server.streamable_http_app(
            stateless_http=True, json_response=True, transport_security=_LOCAL_PAGES_ONLY
        )
        manager = _server.session_manager  # the line above made a new one
        try:
            async with manager.run():
                await manager.handle_request(scope, receive, send)
        except* HTTPException as grouped:  # a body of no stated length has passed the limit
            raise grouped.exceptions[0] from None
