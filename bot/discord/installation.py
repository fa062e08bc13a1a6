"""Checks on how the application is set up at Discord, for `magi serve` and `magi doctor`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord

from bot.discord.manifest import invite_link
from bot.discord.settings import DiscordSettings
from core.findings import Finding, SetupError

_TOKEN_FIX = (
    "In the Developer Portal, open Bot, press Reset Token and put the result in DISCORD_TOKEN."
)
_INTENT_FIX = (
    "In the Developer Portal, open Bot and turn on Message Content Intent, "
    "or unset DISCORD_READ_THREADS."
)


class Misconfigured(SetupError):
    def __init__(self, finding: Finding) -> None:
        super().__init__(f"{finding.subject}: {finding.detail} {finding.fix}")
        self.finding = finding


@contextmanager
def setup_errors() -> Iterator[None]:
    """Say what to change when logging in or connecting fails."""
    try:
        yield
    except discord.LoginFailure as error:
        finding = Finding("Discord login", "Discord refused the token.", _TOKEN_FIX)
        raise Misconfigured(finding) from error
    except discord.PrivilegedIntentsRequired as error:
        raise Misconfigured(_refused_intent()) from error
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        detail = f"Could not connect ({str(error) or type(error).__name__})."
        fix = "Check that this machine can reach discord.com and gateway.discord.gg on port 443."
        raise Misconfigured(Finding("Discord connection", detail, fix)) from error


async def log_in(client: discord.Client, settings: DiscordSettings) -> None:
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
        yield _refused_intent()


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


def _refused_intent() -> Finding:
    detail = "DISCORD_READ_THREADS needs the message content intent, which Discord refuses."
    return Finding("Discord intent", detail, _INTENT_FIX)
