"""Discord's interactions and messages as neutral events."""

import re
from collections.abc import Mapping
from typing import Any, cast

import discord

from bot.chat.commands import Catalogue, Command
from bot.chat.events import Clicked, Event, Invoked, MessageChosen, Said, Submitted
from bot.discord.manifest import context_menus, names_of, slash_commands
from bot.discord.names import readable, with_names
from bot.discord.payloads import action_of
from bot.discord.said import said_of, upload_of
from core.service.upload import Upload

Json = Mapping[str, Any]


async def event_of(interaction: discord.Interaction, catalogue: Catalogue) -> Event | None:
    """None for a command that is no longer ours, which a client may still have in its list."""
    data = cast(Json, interaction.data)
    if interaction.type is discord.InteractionType.component:
        return Clicked(action_of((data.get("values") or [data["custom_id"]])[0]))
    if interaction.type is discord.InteractionType.modal_submit:
        return _submitted(interaction, data)
    if "target_id" in data:
        action = context_menus(catalogue).get(data["name"])
        return MessageChosen(action.name, await _chosen(interaction, data)) if action else None
    command = slash_commands(catalogue).get(data["name"])
    return _invoked(interaction, data, command) if command else None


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


def calls_unheard(message: discord.Message) -> bool:
    """Mentioning the bot's role, unlike the bot, brings no words without the content intent."""
    role = message.guild.self_role if message.guild else None
    return role in message.role_mentions and not message.author.bot and not message.content


def _invoked(interaction: discord.Interaction, data: Json, command: Command) -> Invoked:
    names = _resolved_names(data.get("resolved", {}))
    given = {option["name"]: option["value"] for option in data.get("options", ())}
    options, files = {}, []
    for option in command.options:
        values = [given[name] for name in names_of(option) if given.get(name, False) is not False]
        if option.kind == "file":
            files += values
        elif values:
            text = "true" if option.kind == "switch" else "\n".join(map(str, values))
            options[option.name] = readable(text, names, interaction.guild)
    return Invoked(command, options, _uploads(interaction, data, files))


def _submitted(interaction: discord.Interaction, data: Json) -> Submitted:
    values, files, typed = {}, list[str](), set[str]()
    for field in (row["component"] for row in data["components"]):
        picked = field.get("values") or []
        if field["type"] == discord.ComponentType.file_upload.value:
            files += picked
        elif field["type"] == discord.ComponentType.text_input.value:
            values[field["custom_id"]] = field.get("value") or ""
            typed.add(field["custom_id"])
        else:
            values[field["custom_id"]] = ",".join(picked)
    form_id, uploads = data["custom_id"], _uploads(interaction, data, files)
    return Submitted(action_of(form_id), values, uploads, form_id, frozenset(typed))


async def _chosen(interaction: discord.Interaction, data: Json) -> Said:
    channel = cast(discord.TextChannel, interaction.channel)
    payload = data["resolved"]["messages"][data["target_id"]]
    said = said_of(discord.Message(state=interaction._state, channel=channel, data=payload))
    return (await with_names(interaction.client, interaction.guild_id, [said]))[0]


def _uploads(interaction: discord.Interaction, data: Json, ids: list[str]) -> tuple[Upload, ...]:
    files = (data["resolved"]["attachments"][id] for id in ids)
    return tuple(upload_of(discord.Attachment(data=f, state=interaction._state)) for f in files)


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
