"""Checks on how the application is set up at Discord, for `magi serve` and `magi doctor`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord

from bot.chat.adapter import Misconfigured, NoAnswer
from bot.discord.manifest import invite_link
from bot.discord.settings import DiscordSettings
from core.findings import Finding, SetupError
from core.proxy_connector import ProxyConnector

REFUSED_TOKEN = Finding(
    "Discord login",
    "Discord refused the token.",
    "In the Developer Portal, open Bot, press Reset Token and put the result in DISCORD_TOKEN.",
)
_REFUSED_INTENT = Finding(
    "Discord intent",
    "DISCORD_READ_THREADS needs the message content intent, which Discord refuses.",
    "In the Developer Portal, open Bot and turn on Message Content Intent, "
    "or unset DISCORD_READ_THREADS.",
)
_REFUSED_SHARDS = Finding(
    "Discord gateway", "Discord wants another number of shards.", "Restart MAGI, which asks for it."
)
_OUT_OF_DATE = Finding(
    "Discord gateway", "Discord no longer takes this version's requests.", "Upgrade MAGI."
)
FINAL_CLOSES = {
    4004: REFUSED_TOKEN,
    4010: _REFUSED_SHARDS,
    4011: _REFUSED_SHARDS,
    4012: _OUT_OF_DATE,
    4013: _OUT_OF_DATE,
    4014: _REFUSED_INTENT,
}
"""The gateway's close codes after which Discord says not to reconnect."""

_NETWORK_FIX = (
    "Check that this machine, or its proxy, can reach discord.com, gateway.discord.gg, "
    "the regional gateways (*.discord.gg) and cdn.discordapp.com on port 443."
)


@contextmanager
def setup_errors() -> Iterator[None]:
    """Say what to change when logging in or connecting fails."""
    try:
        yield
    except discord.LoginFailure as error:
        raise Misconfigured(REFUSED_TOKEN) from error
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        # The text of an HTTP error may be a whole web page.
        cause = f"HTTP {error.status}" if isinstance(error, discord.HTTPException) else str(error)
        detail = f"Could not connect ({cause or type(error).__name__})."
        raise NoAnswer(Finding("Discord connection", detail, _NETWORK_FIX)) from error


async def log_in(client: discord.Client, settings: DiscordSettings) -> None:
    """Each login has a new connector, which REST, the gateway and the CDN all go through."""
    client.http.connector = ProxyConnector(limit=0)
    await client.login(settings.token.get_secret_value() if settings.token else "")


def portal_problems(application: discord.AppInfo, settings: DiscordSettings) -> Iterator[Finding]:
    if application.interactions_endpoint_url:
        yield Finding(
            "Discord events",
            "An Interactions Endpoint URL is set, so commands go there and never arrive here.",
            "In the Developer Portal, open General Information and clear that field.",
        )
    flags = application.flags
    granted = flags.gateway_message_content or flags.gateway_message_content_limited
    if settings.read_threads and not granted:
        yield _REFUSED_INTENT


async def diagnose(settings: DiscordSettings, commands: list[dict[str, Any]]) -> list[Finding]:
    """Look through a client of its own, which registers nothing and opens no gateway."""
    try:
        with setup_errors():
            async with discord.Client(intents=discord.Intents(guilds=True)) as client:
                await log_in(client, settings)
                assert client.application
                return [
                    Finding("Discord login", f"Logged in as {client.user}."),
                    *portal_problems(client.application, settings),
                    await _servers(client),
                    await _commands(client, commands),
                ]
    except Misconfigured as error:
        return [error.finding]
    except SetupError as error:
        return [Finding("Discord connection", "The proxy cannot be used.", str(error))]


async def _servers(client: discord.Client) -> Finding:
    if [guild async for guild in client.fetch_guilds(limit=1, with_counts=False)]:
        return Finding("Discord servers", "The bot has been added to a server.")
    fix = f"Add it to one: {invite_link(str(client.application_id))}"
    return Finding("Discord servers", "The bot is in no server.", fix)


async def _commands(client: discord.Client, ours: list[dict[str, Any]]) -> Finding:
    assert client.application_id
    registered = await client.http.get_global_commands(client.application_id)
    theirs = {command["name"]: _shape(dict(command)) for command in registered}
    wanted = {command["name"]: _shape(command) for command in ours}
    stale = sorted(name for name in theirs | wanted if theirs.get(name) != wanted.get(name))
    if not stale:
        return Finding("Discord commands", f"All {len(wanted)} are registered.")
    return Finding(
        "Discord commands",
        f"Missing, left over or out of date: {', '.join(stale)}.",
        "Run `magi serve` with DISCORD_GATEWAY on; it registers them when it starts.",
    )


def _shape(command: dict[str, Any]) -> object:
    """What a command takes. Discord leaves out of its answer whatever is false or empty."""
    return [
        (
            option["name"],
            option["type"],
            bool(option.get("required")),
            option.get("max_length"),
            [choice["value"] for choice in option.get("choices") or ()],
        )
        for option in command.get("options") or ()
    ]
