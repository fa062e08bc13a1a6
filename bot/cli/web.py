"""`magi web`."""

import asyncio
import getpass
import os
import socket
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import require_utf8
from bot.cli.screen import warn
from bot.cli.serve import run_server
from bot.cli.service import call
from core.findings import SetupError
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}


def web(
    name: Annotated[
        str, typer.Option("--as", help="The name on what you do there.", show_default="your login")
    ] = "",
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the link.")] = True,
) -> None:
    """Print a sign-in link to the panel and open it. Start the server, if none is running."""
    from bot.settings import load_settings
    from bot.views.panel import sign_in_address

    require_utf8(name)
    settings, person = load_settings(), name.strip() or _login()
    host = _LOOPBACK_OF.get(settings.host, settings.host)

    async def invite(magi: "Magi", port: int) -> None:
        secret = await magi.sessions.new_link(Operator(person=person))
        address = sign_in_address(str(settings.public_url or _address(host, port)), secret)
        print(address, flush=True)
        warn("The link works once. Run `magi web` again for another.")
        if browser and _has_screen():
            threading.Thread(target=_open, args=(address,)).start()

    async def join(magi: "Magi", _: Operator) -> None:
        await _require_same_ledger(magi, _address(host, settings.port))
        await invite(magi, settings.port)

    if _is_listening(host, settings.port):
        call(join)
    else:
        run_server(invite)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=2).close()
    except (OSError, UnicodeError):
        return False
    return True


async def _require_same_ledger(magi: "Magi", server: str) -> None:
    """Whether the server knows a session of this ledger, which ends as soon as it has answered."""
    import httpx2

    from bot.api.callers import COOKIE

    secret = await magi.sessions.sign_in(await magi.sessions.new_link(Operator()))
    try:
        answer = await asyncio.to_thread(
            httpx2.get, f"{server}/magi/api/session", cookies={COOKIE: secret}, trust_env=False
        )
        known = answer.is_success and '"identity"' in answer.text
    except httpx2.HTTPError:
        known = False
    finally:
        await magi.sessions.sign_out(secret)
    if not known:
        raise SetupError(
            f"{server} is taken by another program, or by a MAGI with another ledger. "
            "Set MAGI_PORT to a free port."
        )


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    named = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    return named or sys.platform in ("darwin", "win32")


def _open(address: str) -> None:
    if not webbrowser.open(address):
        warn("No browser could be started. Open the link yourself.")
