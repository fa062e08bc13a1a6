"""Which proxy reaches an address. Models, Slack and Discord all follow this one rule."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import aiohttp_socks
from aiohttp.connector import Connection
from dotenv import dotenv_values
from yarl import URL

from core.findings import SetupError

_SCHEMES = {
    "http": "http",
    "https": "https",
    **dict.fromkeys(("socks", "socks5", "socks5h"), "socks5"),
    **dict.fromkeys(("socks4", "socks4a"), "socks4"),
}
_SOCKS_PORT = 1080
_SOCKS_ERRORS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    asyncio.IncompleteReadError,
)


def proxy_for(url: str) -> str | None:
    """The proxy for this address, or None to go directly. Raises SetupError if it is malformed."""
    proxy = _choose(URL(url), proxy_variables())
    return str(proxy) if proxy else None


def proxy_variables() -> dict[str, str]:
    """Those that are set, by lower-case name. The environment wins, and then lower case does."""
    return {
        name.lower(): value.strip()
        for source in (dotenv_values(".env", encoding="utf-8-sig"), os.environ)
        for name, value in sorted(source.items())
        if value and name.lower() in ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
    }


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
        proxy = _choose(req.url, self._variables)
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


def _choose(url: URL, variables: Mapping[str, str]) -> URL | None:
    own = "https_proxy" if url.scheme in ("https", "wss") else "http_proxy"
    name = own if variables.get(own) else "all_proxy"
    if not variables.get(name) or _is_direct(url, variables.get("no_proxy", "")):
        return None
    with suppress(ValueError, KeyError):
        proxy = URL(variables[name] if "://" in variables[name] else f"http://{variables[name]}")
        if proxy.host:
            return proxy.with_scheme(_SCHEMES[proxy.scheme]).with_port(proxy.port or _SOCKS_PORT)
    raise SetupError(
        f"{name.upper()} must be an address such as http://proxy:3128 or socks5://proxy:1080."
    )


def _is_direct(url: URL, no_proxy: str) -> bool:
    host = (url.host or "").rstrip(".")
    entries = no_proxy.replace(",", " ").split()
    with suppress(ValueError):
        address = ip_address(host)
        if address.is_loopback or address.is_unspecified:
            return True
        for entry in entries:
            with suppress(ValueError):
                if address in ip_network(entry.strip("[]"), strict=False):
                    return True
    names = ",".join(["localhost", *(entry.removeprefix("*") for entry in entries)])
    return "*" in entries or proxy_bypass_environment(f"{host}:{url.port}", {"no": names})
