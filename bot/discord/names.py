"""Discord's codes for people, roles, channels, times and emoji, as the words that it shows."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import aiohttp
import discord

from bot.chat.events import Said
from bot.chat.text import Time, plain

_REFERENCE = re.compile(r"<(@[!&]?|#)([0-9]{1,20})>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{1,32}:)\d{1,20}>")
_TIME = re.compile(r"<t:([0-9]{1,10})(?::[a-zA-Z])?>")
_MOST_LOOK_UPS = 20
_LOOK_UP_SECONDS = 1
"""A form may have to open after this, within Discord's three seconds."""


def readable(text: str, names: Mapping[str, str], guild: discord.Guild | None = None) -> str:
    """A reference whose name is not at hand stays as it is."""

    def name(reference: re.Match[str]) -> str:
        sigil, id = reference.groups()
        known = guild and (guild.get_role(int(id)) or guild.get_channel_or_thread(int(id)))
        found = names.get(id) or (known.name if known else None)
        return sigil[0] + found if found else reference[0]

    def time(code: re.Match[str]) -> str:
        return plain((Time(datetime.fromtimestamp(int(code[1]), UTC)),))

    return _TIME.sub(time, _CUSTOM_EMOJI.sub(r"\1", _REFERENCE.sub(name, text)))


async def with_names(
    client: discord.Client, guild_id: int | None, messages: Sequence[Said]
) -> tuple[Said, ...]:
    """Ask for the names that did not come with the messages.

    Discord sends only those of the people whom a message notified, so none for an embed or a
    forwarded message, and a replica without the gateway knows no role or channel.
    """
    names = {said.author: said.name for said in messages}
    references = (found for said in messages for found in _REFERENCE.findall(said.text))
    unknown = {id: sigil for sigil, id in references if id not in names}
    names |= await looked_up(client, guild_id, unknown)
    return tuple(replace(said, text=readable(said.text, names)) for said in messages)


async def looked_up(
    client: discord.Client, guild_id: int | None, unknown: Mapping[str, str]
) -> dict[str, str]:
    """The names that Discord gives in time. `unknown` has each id with its sigil."""
    names: dict[str, str] = {}

    async def look_up(id: str, sigil: str) -> None:
        with suppress(discord.DiscordException, aiohttp.ClientError, OSError):
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                names[id] = await _name(client, guild_id, sigil, int(id))

    await asyncio.gather(*(look_up(*each) for each in list(unknown.items())[:_MOST_LOOK_UPS]))
    return names


async def _name(client: discord.Client, guild_id: int | None, sigil: str, id: int) -> str:
    if sigil == "@&":
        return (await client.http.get_role(guild_id, id))["name"] if guild_id else ""
    if sigil == "#":
        channel = dict(await client.http.get_channel(id))
        # The bot is in other servers too, whose channels are no business of this one.
        return str(channel["name"]) if channel.get("guild_id") == str(guild_id) else ""
    return (await client.fetch_user(id)).display_name
