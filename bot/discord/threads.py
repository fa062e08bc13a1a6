"""Reading a thread, and knowing what could not be read."""

import discord

from bot.chat.events import Thread
from bot.chat.ports import Place
from bot.discord.errors import is_lasting
from bot.discord.names import with_names
from bot.discord.places import channel_of, guild_id_of
from bot.discord.said import is_withheld, said_of

_LATEST = 100
_EARLIEST = 10
"""Enough to get past Discord's own notices at the top of a thread."""


async def read_thread(client: discord.Client, place: Place) -> Thread:
    if not place.thread:
        return Thread()
    start: list[discord.Message] = []
    latest: list[discord.Message] = []
    earlier: list[discord.Message] = []
    started, refused = True, False
    try:
        start = await _start(channel_of(client, place.but(thread=None)), int(place.thread))
        latest, earlier = await _replies(channel_of(client, place))
    except discord.NotFound:
        started = False
    except discord.HTTPException as error:
        if not is_lasting(error):
            raise
        refused = True
    if not start:
        start, earlier = earlier[:1], earlier[1:]
    messages = [*start, *latest]
    shown = [message for message in messages if _may_read(client, message)]
    # The message that a thread is yet to be started from came whole with its event.
    missed = {m.id for m in messages if m not in shown and (started or m.id != int(place.thread))}
    read = [said for said in map(said_of, shown) if said.text or said.uploads]
    return Thread(
        await with_names(client, guild_id_of(place), read),
        omitted=bool(earlier),
        unreadable=refused or bool(missed),
    )


async def _start(parent: discord.PartialMessageable, thread_id: int) -> list[discord.Message]:
    """The message in the parent channel that the thread hangs from, after any that it answers."""
    try:
        starter = await parent.fetch_message(thread_id)
    except discord.HTTPException as error:
        # Without Read Message History this is refused, while a history is merely empty.
        if isinstance(error, discord.Forbidden) or not is_lasting(error):
            raise
        return []
    answered = starter.reference.resolved if starter.reference else None
    return [answered, starter] if isinstance(answered, discord.Message) else [starter]


async def _replies(
    thread: discord.PartialMessageable,
) -> tuple[list[discord.Message], list[discord.Message]]:
    """The latest messages, and the first few of any before them. Both are oldest first."""
    latest = [message async for message in thread.history(limit=_LATEST)][::-1]
    earlier = []
    if len(latest) == _LATEST:
        top = thread.history(limit=_EARLIEST, oldest_first=True)
        earlier = [message async for message in top if message.id < latest[0].id]
    return [m for m in latest if not m.is_system()], [m for m in earlier if not m.is_system()]


def _may_read(client: discord.Client, message: discord.Message) -> bool:
    """The Developer Portal decides what Discord sends, and our setting what we use of it."""
    if is_withheld(message):
        return False
    ours = client.user in (message.author, *message.mentions)
    return ours or client.intents.message_content
