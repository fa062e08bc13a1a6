"""The proxy rule for aiohttp."""

import asyncio
from typing import Any

import aiohttp
import aiohttp_socks
from aiohttp.connector import Connection
from yarl import URL

from core.proxy import choose_proxy, proxy_variables

_SOCKS_ERRORS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    asyncio.IncompleteReadError,
)


class ProxyConnector(aiohttp.TCPConnector):
    """Sends each request and WebSocket of an aiohttp session where `proxy_for` says.

    It overrules any `proxy=` that a library passes. The options are those of TCPConnector.
    """

    def __init__(self, **options: Any) -> None:
        self._socks: dict[URL, aiohttp.TCPConnector] = {}
        self._options = options
        self._variables = proxy_variables()
        super().__init__(**options)

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        proxy = choose_proxy(req.url, self._variables)
        if proxy is None or not proxy.scheme.startswith("socks"):
            _use_http_proxy(req, proxy)
            return await super().connect(req, *args, **kwargs)
        _use_http_proxy(req, None)
        if proxy not in self._socks:
            self._socks[proxy] = aiohttp_socks.ProxyConnector.from_url(
                str(proxy), rdns=True, **self._options
            )
        try:
            return await self._socks[proxy].connect(req, *args, **kwargs)
        except _SOCKS_ERRORS as error:  # which no user of aiohttp expects
            cause = OSError(0, f"SOCKS proxy: {error}")
            raise aiohttp.ClientProxyConnectionError(req.connection_key, cause) from error

    async def close(self, **options: Any) -> None:
        for connector in self._socks.values():
            await connector.close(**options)
        await super().close(**options)


def _use_http_proxy(request: aiohttp.ClientRequest, proxy: URL | None) -> None:
    """The password goes apart from the address, which errors quote."""
    login = aiohttp.BasicAuth.from_url(proxy, encoding="utf-8") if proxy else None
    request.update_proxy(proxy.with_user(None) if proxy else None, login, None)
