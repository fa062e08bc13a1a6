"""Discord's interactions and messages as neutral events."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

import aiohttp
import discord

from bot.chat.commands import Catalogue, Command
from bot.chat.events import Clicked, Event, Invoked, MessageChosen, Said, Submitted, Upload
from bot.discord.manifest import context_menus, slash_commands
from bot.discord.payloads import action_of
from core.locales import Refusal, phrase

Json = Mapping[str, Any]

_REFERENCE = re.compile(r"<(@[!&]?|#)(\d{1,20})>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{1,32}:)\d{1,20}>")


def event_of(interaction: discord.Interaction, catalogue: Catalogue) -> Event | None:
    """None for a command that is no longer ours, which a client may still have in its list."""
    data = cast(Json, interaction.data)
    if interaction.type is discord.InteractionType.component:
        return Clicked(action_of((data.get("values") or [data["custom_id"]])[0]))
    if interaction.type is discord.InteractionType.modal_submit:
        return _submitted(interaction, data)
    if "target_id" in data:
        action = context_menus(catalogue).get(data["name"])
        return MessageChosen(action.name, _chosen(interaction, data)) if action else None
    command = slash_commands(catalogue).get(data["name"])
    return _invoked(interaction, data, command) if command else None


def said_of(message: discord.Message, content: str | None = None) -> Said:
    """`content` replaces the message's own. A forwarded message counts as part of it."""
    forwarded = message.message_snapshots
    texts = [message.content if content is None else content, *(m.content for m in forwarded)]
    files = [*message.attachments, *(file for m in forwarded for file in m.attachments)]
    names = {str(user.id): user.display_name for user in message.mentions}
    return Said(
        id=str(message.id),
        author=str(message.author.id),
        text=_readable("\n".join(texts).strip(), names, message.guild),
        by_bot=message.author.bot,
        uploads=tuple(
            _upload(message._state.http, file.filename, file.size, file.url) for file in files
        ),
    )


def addressed_to(bot_id: int, message: discord.Message) -> Said | None:
    """A person's message without its mention of the bot, or None if it is not for the bot.

    A reply to one of the bot's cards lists the bot among its mentions, but asks it nothing.
    """
    if message.author.bot or message.is_system():
        return None
    # The bot's own role has its name, and people pick it from the list by mistake.
    role = message.guild.self_role if message.guild else None
    mention = rf"<@!?{bot_id}>|<@&{role.id}>" if role else rf"<@!?{bot_id}>"
    content, mentions = re.subn(f"(?:{mention})[,:，：、]? ?", "", message.content)
    direct = message.channel.type is discord.ChannelType.private
    return said_of(message, content) if mentions or direct else None


def _invoked(interaction: discord.Interaction, data: Json, command: Command) -> Invoked:
    names = _resolved_names(data.get("resolved", {}))
    options = {}
    for option in data.get("options", ()):
        value = option["value"]
        if value is True:
            options[option["name"]] = "true"
        elif value is not False and option["type"] != discord.AppCommandOptionType.attachment.value:
            options[option["name"]] = _readable(str(value), names, interaction.guild)
    return Invoked(command, options, _resolved_upload(interaction, data))


def _submitted(interaction: discord.Interaction, data: Json) -> Submitted:
    inputs = (row["component"] for row in data["components"])
    values = {
        field["custom_id"]: field.get("value") or "".join(field.get("values") or ())
        for field in inputs
        if field["type"] != discord.ComponentType.file_upload.value
    }
    form_id = data["custom_id"]
    return Submitted(action_of(form_id), values, _resolved_upload(interaction, data), form_id)


def _chosen(interaction: discord.Interaction, data: Json) -> Said:
    channel = cast(discord.TextChannel, interaction.channel)
    payload = data["resolved"]["messages"][data["target_id"]]
    return said_of(discord.Message(state=interaction._state, channel=channel, data=payload))


def _resolved_upload(interaction: discord.Interaction, data: Json) -> Upload | None:
    files: Iterable[Json] = data.get("resolved", {}).get("attachments", {}).values()
    http = interaction.client.http
    return next((_upload(http, f["filename"], f["size"], f["url"]) for f in files), None)


def _upload(http: discord.http.HTTPClient, name: str, size: int, url: str) -> Upload:
    async def read() -> bytes:
        try:
            return await http.get_from_cdn(url)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            raise Refusal(phrase("discord.file_unreadable", name=name)) from error

    return Upload(name, size, read)


def _resolved_names(resolved: Json) -> dict[str, str]:
    """What Discord calls the people, roles and channels that a command's text mentions."""
    names: dict[str, str] = {}
    for group, key in (
        ("users", "username"),
        ("users", "global_name"),
        ("members", "nick"),
        ("roles", "name"),
        ("channels", "name"),
    ):
        names |= {id: item[key] for id, item in resolved.get(group, {}).items() if item.get(key)}
    return names


def _readable(text: str, names: Mapping[str, str], guild: discord.Guild | None) -> str:
    def name(reference: re.Match[str]) -> str:
        sigil, id = reference.groups()
        known = guild and (guild.get_role(int(id)) or guild.get_channel_or_thread(int(id)))
        found = names.get(id) or (known.name if known else None)
        return sigil[0] + found if found else reference[0]

    return _CUSTOM_EMOJI.sub(r"\1", _REFERENCE.sub(name, text))
