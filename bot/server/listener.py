"""The one HTTP listener."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from core.findings import SetupError

log = logging.getLogger(__name__)

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75
"""Longer than proxies keep an idle connection, so that none reuses one that is closing."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the process's own: the listener stays open while work is drained."""
        yield


@asynccontextmanager
async def listening(site: ASGIApp, host: str, port: int) -> AsyncIterator[int]:
    """Yields the port."""
    sockets = _bind(host, port)
    config = uvicorn.Config(
        site,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve(sockets))
    address, port = sockets[0].getsockname()[:2]
    log.info("Listening on %s, port %d", address, port)
    try:
        yield port
    finally:
        server.should_exit = True
        await serving


def _bind(host: str, port: int) -> list[socket.socket]:
    """Done here, since uvicorn answers a taken port by ending the process."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        bound = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {error}. "
            "Set MAGI_PORT to a free port, and MAGI_HOST to an address of this machine."
        ) from error
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return [bound]
