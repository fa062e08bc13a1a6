"""A forum takes no messages of its own, so a card for the whole channel starts a post."""

from typing import cast

import discord

from bot.chat.cards import Card
from bot.chat.ports import Place, Posted
from bot.chat.text import Mention, Person, plain
from bot.discord import limits
from bot.discord.errors import if_allowed
from bot.discord.payloads import message_of
from bot.discord.places import channel_id_of


async def post_in_forum(
    client: discord.Client, place: Place, card: Card, mark: str, *, resumed: bool
) -> Posted:
    forum = cast(discord.ForumChannel, await client.fetch_channel(channel_id_of(place)))
    message = message_of(card, mark)
    if resumed and (first := await _find(client, forum, mark)):
        await first.edit(**message)
    else:
        # A title is plain text, where a person would show as a number.
        words = tuple(span for span in card.headline if not isinstance(span, Person | Mention))
        title = limits.label(plain(words), limits.THREAD_NAME)
        first = (await forum.create_thread(name=title, **message)).message
    return Posted(place=place.but(thread=str(first.channel.id)), id=str(first.id))


async def _find(
    client: discord.Client, forum: discord.ForumChannel, mark: str
) -> discord.Message | None:
    assert client.user
    for post in await forum.guild.active_threads():
        if (post.parent_id, post.owner_id) == (forum.id, client.user.id):
            with if_allowed():
                async for first in post.history(limit=1, oldest_first=True):
                    if mark in first.content:
                        return first
    return None
