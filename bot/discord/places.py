"""Discord's channels as places.

A thread that is started from a message has that message's id. So a place can name a thread that
does not exist yet, and the first post starts it.
"""

import discord

from bot.chat.ports import Place
from core.records import PERSONAL, Scope
from core.service.caller import Role

PLATFORM = "discord"


def place_of(channel: discord.abc.Snowflake, guild_id: int | None) -> Place:
    workspace = str(guild_id) if guild_id else f"{PERSONAL}{channel.id}"
    scope = Scope(platform=PLATFORM, workspace=workspace, channel=str(channel.id))
    if not isinstance(channel, discord.Thread):
        return Place(scope=scope)
    if not channel.is_private():
        scope = scope.but(channel=str(channel.parent_id))
    return Place(scope=scope, thread=str(channel.id))


def place_under(message_id: int, channel: discord.abc.Snowflake, guild_id: int | None) -> Place:
    """Where to answer a message. Only text and announcement channels can start a thread."""
    place = place_of(channel, guild_id)
    return place.but(thread=str(message_id)) if isinstance(channel, discord.TextChannel) else place


def channel_id_of(place: Place) -> int:
    return int(place.thread or place.scope.channel)


def guild_id_of(place: Place) -> int | None:
    return None if is_direct(place) else int(place.scope.workspace)


def channel_of(client: discord.Client, place: Place) -> discord.PartialMessageable:
    return client.get_partial_messageable(channel_id_of(place), guild_id=guild_id_of(place))


def is_direct(place: Place) -> bool:
    return place.scope.workspace.startswith(PERSONAL)


def role_in(place: Place, user: discord.abc.User, allowed: discord.Permissions) -> Role:
    if is_direct(place) or allowed.manage_guild:
        return Role.ADMIN
    guest = isinstance(user, discord.Member) and user.flags.guest
    return Role.OUTSIDER if guest else Role.MEMBER
