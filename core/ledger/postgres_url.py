"""Turning the address that a PostgreSQL host hands out into what asyncpg takes."""

import os
import ssl
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

_CONNECT_SECONDS = 10

# Options for other clients. asyncpg would pass them to the server, which would refuse them.
# Any other unknown option is left to be refused, since it may be a misspelt `sslmode`.
_FOR_OTHER_CLIENTS = {
    *("channel_binding", "gssencmode", "load_balance_hosts", "sslcompression", "sslsni"),
    *("keepalives", "keepalives_count", "keepalives_idle", "keepalives_interval"),
    *("fallback_application_name", "uselibpqcompat", "pgbouncer", "supa", "workaround"),
    *("connection_limit", "pool_timeout", "socket_timeout", "pool_max_conns"),
    *("statement_cache_size", "prepared_statement_cache_size", "prepareThreshold"),
}
_SSL_MODES = {"true": "require", "1": "require", "no-verify": "require"}
_SSL_MODES |= {"false": "disable", "0": "disable"}


def connect_arguments(url: str) -> dict[str, Any]:
    """Those of `asyncpg.connect`. Raises ValueError."""
    address, options = _split(url)
    arguments: dict[str, Any] = {"timeout": float(options.pop("connect_timeout", _CONNECT_SECONDS))}
    if mode := options.pop("ssl", None):
        options.setdefault("sslmode", mode)
    if mode := options.get("sslmode"):
        options["sslmode"] = _SSL_MODES.get(mode, mode)
    if options.get("channel_binding") == "require" and "verify" not in options.get("sslmode", ""):
        options["sslmode"] = "require"  # binding has no meaning without TLS
    if options.get("sslrootcert") == "system" or (
        options.get("sslmode") == "verify-full" and not _names_certificates(options)
    ):
        options.pop("sslrootcert", None)
        arguments["ssl"] = _trusting_the_system()
    if schema := options.pop("schema", None):
        options.setdefault("search_path", schema)
    kept = {name: value for name, value in options.items() if name not in _FOR_OTHER_CLIENTS}
    return arguments | {"dsn": f"postgresql://{address}?{urlencode(kept)}"}


def unhonoured(url: str) -> str | None:
    """What the operator should know about a protection that the URL asks for in vain."""
    _, options = _split(url)
    if options.get("channel_binding") != "require" or _verifies(options):
        return None
    return (
        "MAGI_DATABASE_URL asks for channel binding, which the driver lacks. The connection is "
        "encrypted. To check the server's identity too, use sslmode=verify-full."
    )


def _split(url: str) -> tuple[str, dict[str, str]]:
    address, _, query = url.partition("://")[2].partition("?")
    return address, dict(parse_qsl(query))


def _verifies(options: dict[str, str]) -> bool:
    return options.get("sslmode", "").startswith("verify") or "sslrootcert" in options


def _names_certificates(options: dict[str, str]) -> bool:
    """Whether there are any for asyncpg, which does not look at the system's."""
    return bool(
        options.keys() & {"sslrootcert", "sslcert", "sslcrl"}
        or any(name in os.environ for name in ("PGSSLROOTCERT", "PGSSLCERT"))
        or Path("~/.postgresql/root.crt").expanduser().exists()
    )


@cache
def _trusting_the_system() -> ssl.SSLContext:
    return ssl.create_default_context()
