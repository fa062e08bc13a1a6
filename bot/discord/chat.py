"""The Chat port. It uses REST and stored ids alone, so it works on a replica with no gateway."""

from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractContextManager
from typing import Final

import discord

from bot.chat.cards import Card, File
from bot.chat.events import Thread
from bot.chat.ports import MessageGone, Place, Posted, Reply, Undeliverable
from bot.discord import limits, threads
from bot.discord.client import Client
from bot.discord.errors import SECONDS_PAUSED, Code, explained, if_allowed, is_expired, is_lasting
from bot.discord.forums import post_in_forum
from bot.discord.marks import mark_of, nonce_of
from bot.discord.names import looked_up
from bot.discord.payloads import files_of, mentioned_in, message_of
from bot.discord.places import channel_id_of, channel_of, guild_id_of, is_direct
from bot.discord.tokens import Handle, Tokens
from core.jobs.errors import Busy
from core.locales import Phrase, phrase

_THREAD_TITLE = "MAGI"
"""For a thread under someone's message, whose own words may hold a key."""
_THREAD_IDLE_MINUTES: Final = 1440
_MESSAGES_SEARCHED = 300

Send = Callable[[discord.PartialMessageable], Awaitable[discord.Message]]


class DiscordChat:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.tokens = Tokens(client)

    async def post(
        self,
        place: Place,
        card: Card,
        *,
        key: str,
        answering: Reply | None = None,
        resumed: bool = False,
    ) -> Posted:
        handle = Handle.decode(answering.handle if answering and answering.place == place else "")
        with self._calling():
            if handle.promised_by:
                handle = Handle(handle.token, await self.tokens.promised_placeholder(handle))
            if handle.placeholder:
                if mentioned_in(card):
                    # Filling the placeholder is an edit, which would notify nobody.
                    with if_allowed():
                        posted = await self._post_anew(place, card, key, resumed)
                        with if_allowed():
                            await self.tokens.withdraw(handle.token)
                        return posted
                announced = Posted(place=place, id=str(handle.placeholder))
                if await self._fill(announced, card, handle.token):
                    return announced
            return await self._post_anew(place, card, key, resumed)

    async def edit(self, message: Posted, card: Card, *, answering: Reply | None = None) -> None:
        with self._calling():
            try:
                await self._edit_in_channel(message, card)
            except discord.NotFound as error:
                raise MessageGone from error
            except discord.HTTPException as error:
                # A response can be edited by its token even where the bot has no access.
                handle = Handle.decode(answering.handle if answering else "")
                if is_lasting(error) and (
                    handle.promised_by or handle.placeholder == int(message.id)
                ):
                    with if_allowed():
                        await self.tokens.edit(handle.token, int(message.id), card)
                        return
                raise

    async def link(self, message: Posted) -> str | None:
        server, channel = guild_id_of(message.place) or "@me", channel_id_of(message.place)
        return f"https://discord.com/channels/{server}/{channel}/{message.id}"

    async def open_thread(self, message: Posted, title: str) -> Place:
        if message.place.thread or is_direct(message.place):
            return message.place
        return await self._start_thread(message.place.but(thread=message.id), title)

    async def attach(self, place: Place, file: File, *, key: str) -> None:
        with self._calling(missing_permission=phrase("discord.cannot_attach")):
            await self._send(
                place, lambda channel: channel.send(files=files_of(file), nonce=nonce_of(key))
            )

    async def read_thread(self, place: Place) -> Thread:
        with self._calling():
            return await threads.read_thread(self._client, place)

    async def tell(self, reply: Reply, card: Card, file: File | None = None) -> None:
        with self._calling():
            if token := Handle.decode(reply.handle).token:
                try:
                    await self.tokens.make_way(token)
                    await self.tokens.whisper(token, card, file)
                    return
                except discord.HTTPException as error:
                    if not is_lasting(error):
                        raise
            card = card if is_direct(reply.place) else card.without_controls()
            await self._send_direct(reply.person, card, file)

    async def names(self, people: Collection[str]) -> dict[str, str]:
        users = {id: "@" for id in people if id.isdecimal()}
        return {id: id for id in people} | await looked_up(self._client, None, users)

    async def notify(self, person: str, card: Card) -> None:
        with self._calling():
            await self._send_direct(person, card)

    def _calling(self, *, missing_permission: Phrase | None = None) -> AbstractContextManager[None]:
        """Jobs run even while Discord is too far down to log in to. They wait for it."""
        if not self._client.logged_in:
            raise Busy(SECONDS_PAUSED)
        return explained(missing_permission=missing_permission)

    async def _send_direct(self, person: str, card: Card, file: File | None = None) -> None:
        if not person.isdecimal():
            raise Undeliverable(phrase("discord.unknown_person"))
        direct = await self._client.create_dm(discord.Object(person))
        await direct.send(**message_of(card), files=files_of(file))

    async def _post_anew(self, place: Place, card: Card, key: str, resumed: bool) -> Posted:
        mark = mark_of(key)
        if resumed and (earlier := await self._find(place, mark)):
            await self._edit_in_channel(earlier, card, mark)
            return earlier
        message = message_of(card, mark)
        try:
            return await self._send(place, lambda to: to.send(**message, nonce=nonce_of(key)))
        except discord.HTTPException as error:
            if error.code != Code.NOT_A_TEXT_CHANNEL or place.thread:
                raise
        return await post_in_forum(self._client, place, card, mark, resumed=resumed)

    async def _find(self, place: Place, mark: str) -> Posted | None:
        """Our recent message with this mark. If its thread was refused, it is in the channel."""
        for home in dict.fromkeys((place, place.but(thread=None))):
            with if_allowed():
                async for message in self._channel(home).history(limit=_MESSAGES_SEARCHED):
                    if message.author == self._client.user and mark in message.content:
                        return Posted(place=home, id=str(message.id))
                return None
        return None

    async def _fill(self, announced: Posted, card: Card, token: str) -> bool:
        """Put the card in the placeholder. False if that is gone or can no longer be filled."""
        try:
            await self.tokens.edit(token, int(announced.id), card)
        except discord.HTTPException as error:
            if is_expired(error):
                return await self._was_filled(announced, card)
            if error.code != Code.UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _was_filled(self, announced: Posted, card: Card) -> bool:
        """After a long outage, keep a card that was posted before it, or clear its placeholder."""
        with if_allowed():
            found = await self._channel(announced.place).fetch_message(int(announced.id))
            if not found.flags.loading:
                await self._edit_in_channel(announced, card)
                return True
            await found.delete()
        return False

    async def _send(self, place: Place, send: Send) -> Posted:
        try:
            sent = await send(self._channel(place))
        except discord.NotFound as error:
            if error.code != Code.UNKNOWN_CHANNEL or place.thread in (None, place.scope.channel):
                raise
            place = await self._start_thread(place, _THREAD_TITLE)
            sent = await send(self._channel(place))
        return Posted(place=place, id=str(sent.id))

    async def _start_thread(self, place: Place, title: str) -> Place:
        """Return the place once its thread exists, or its channel if Discord allows none."""
        try:
            await self._client.http.start_thread_with_message(
                place.scope.channel,
                channel_id_of(place),
                name=limits.label(title, limits.THREAD_NAME),
                auto_archive_duration=_THREAD_IDLE_MINUTES,
            )
        except discord.NotFound as error:
            raise MessageGone from error
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
            if error.code != Code.THREAD_EXISTS:
                return place.but(thread=None)
        return place

    async def _edit_in_channel(self, message: Posted, card: Card, mark: str = "") -> None:
        channel = self._channel(message.place)
        target = channel.get_partial_message(int(message.id))
        try:
            await target.edit(**message_of(card, mark))
        except discord.HTTPException as error:
            if error.code != Code.THREAD_ARCHIVED:
                raise
            # Sending reopens an archived thread by itself, but editing does not.
            with if_allowed():
                await self._client.http.edit_channel(channel.id, archived=False)
            await target.edit(**message_of(card, mark))

    def _channel(self, place: Place) -> discord.PartialMessageable:
        return channel_of(self._client, place)
