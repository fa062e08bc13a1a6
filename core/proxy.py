"""Which proxy reaches an address. Models, Slack and Discord all follow this one rule."""

import os
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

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


def proxy_for(url: str) -> str | None:
    """The proxy for this address, or None to go directly. Raises SetupError if it is malformed."""
    proxy = choose_proxy(URL(url), proxy_variables())
    return str(proxy) if proxy else None


def proxy_variables() -> dict[str, str]:
    """Those that are set, by lower-case name. The environment wins, and then lower case does."""
    return {
        name.lower(): value.strip()
        for source in (dotenv_values(".env", encoding="utf-8-sig"), os.environ)
        for name, value in sorted(source.items())
        if value and name.lower() in ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
    }


def choose_proxy(url: URL, variables: Mapping[str, str]) -> URL | None:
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
