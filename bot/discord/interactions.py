"""The Interaction port, for commands, clicks and submits."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import Any, TypeVar, cast

import aiohttp
import discord

from bot.chat.cards import Card, File
from bot.chat.forms import Form
from bot.chat.ports import Place, Posted, Reply, Undeliverable
from bot.discord.chat import DiscordChat
from bot.discord.errors import explained, if_allowed
from bot.discord.manifest import LOCALES
from bot.discord.payloads import files_of, message_of, modal_of
from bot.discord.places import channel_id_of, place_of, place_under, role_in
from bot.discord.tokens import Handle
from core.locales import phrase
from core.service.caller import Role

log = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE = 2.0
"""Seconds that a flow may stay silent, of the three that Discord gives for a first response."""


class _Original(Enum):
    """What the first response has made of the interaction's own message."""

    UNANSWERED = auto()
    CLICKED_MESSAGE = auto()
    PRIVATE_PLACEHOLDER = auto()
    OTHER = auto()


class DiscordInteraction:
    """Discord takes one first response, and its kind decides what can follow."""

    def __init__(self, interaction: discord.Interaction, chat: DiscordChat) -> None:
        self._raw = interaction
        self._chat = chat
        self._original = _Original.UNANSWERED
        self._handle = Handle(interaction.token)
        self._turn = asyncio.Lock()
        self._promise: asyncio.Future[int | None] | None = None
        self._data = cast(Mapping[str, Any], interaction.data)
        self.actor = str(interaction.user.id)
        self.idempotency_key = str(interaction.id)
        self.language = LOCALES.get(interaction.locale.value)
        self.place = self._find_place()
        message = interaction.message
        public = message and not message.flags.ephemeral
        self.clicked = Posted(place=self.place, id=str(message.id)) if message and public else None

    @property
    def reply(self) -> Reply:
        return Reply(person=self.actor, place=self.place, handle=self._handle.encode())

    async def role(self) -> Role:
        return role_in(self.place, self._raw.user, self._raw.permissions)

    async def tell(self, card: Card, file: File | None = None) -> None:
        async with self._turn:
            # An upload may outlast the deadline, and a clicked message must stay replaceable.
            if file or self._raw.message:
                await self._acknowledge()
            with if_allowed():
                if self._original is _Original.UNANSWERED:
                    await self._raw.response.send_message(**message_of(card), ephemeral=True)
                    self._original = _Original.OTHER
                    return
                if self._original is _Original.PRIVATE_PLACEHOLDER:
                    files = files_of(file)
                    await self._raw.edit_original_response(**message_of(card), attachments=files)
                    self._original = _Original.OTHER
                    return
                if self._original is _Original.CLICKED_MESSAGE:
                    await self._chat.tokens.whisper(self._handle.token, card, file)
                    return
            await self._acknowledge()
        await self._chat.tell(self.reply, card, file)

    async def replace(self, card: Card) -> None:
        async with self._turn:
            with if_allowed():
                if self._raw.message and self._original is _Original.UNANSWERED:
                    await self._raw.response.edit_message(**message_of(card))
                    self._original = _Original.CLICKED_MESSAGE
                    return
                if self._original is _Original.CLICKED_MESSAGE:
                    await self._raw.edit_original_response(**message_of(card))
                    return
        if self.clicked:
            await self._chat.edit(self.clicked, card)
        else:
            await self.tell(card)

    async def open(self, form: Form) -> None:
        async with self._turn:
            submitted = self._raw.type is discord.InteractionType.modal_submit
            if submitted or self._original is not _Original.UNANSWERED:
                raise Undeliverable(phrase("discord.cannot_open_form"))
            with explained():
                await self._raw.response.send_modal(modal_of(form, self._raw.id))
            self._original = _Original.OTHER
        if self.clicked and self._raw.message and "values" in self._data:
            # An empty edit clears the menu, should the form be cancelled.
            await _attempt(self._raw.message.edit())

    async def refuse(
        self, problems: Mapping[str, str], fallback: Card, file: File | None = None
    ) -> None:
        async with self._turn:
            # A file may be slow, and a menu is cleared by its first response.
            if self._original is _Original.UNANSWERED and not file and "values" not in self._data:
                self._original = _Original.OTHER
                message = message_of(fallback)
                if await _attempt(self._raw.response.send_message(**message, ephemeral=True)):
                    return
        await self.tell(fallback, file)

    def promise(self) -> Reply:
        if self._original is not _Original.UNANSWERED or not self._should_hold_a_place():
            return self.reply
        self._promise = self._chat.tokens.promise(self._raw.token)
        return self.reply.but(handle=Handle(self._raw.token, promised_by=self._raw.id).encode())

    async def announce(self) -> Reply:
        async with self._turn:
            if self._original is _Original.UNANSWERED and self._should_hold_a_place():
                self._original = _Original.OTHER
                deferred = await _attempt(self._raw.response.defer(thinking=True))
                token, message_id = self._raw.token, deferred.message_id if deferred else None
                # Discord may have taken a response whose answer was lost.
                message_id = message_id or await _attempt(
                    self._chat.tokens.empty_placeholder(token)
                )
                self._handle = Handle(token, message_id)
            await self._acknowledge()
            self._settle_promise()
        return self.reply

    def _settle_promise(self) -> None:
        if self._promise and not self._promise.done():
            self._promise.set_result(self._handle.placeholder)

    @asynccontextmanager
    async def answered(self) -> AsyncIterator[None]:
        """Respond in time whatever the flow inside does, and leave no "thinking…" of our own."""
        watchdog = asyncio.create_task(self._acknowledge_later())
        finished = False
        try:
            yield
            finished = True
        finally:
            async with self._turn:
                watchdog.cancel()
                self._settle_promise()
                await self._acknowledge()
                abandoned = self._handle.placeholder and not finished
                if abandoned or self._original is _Original.PRIVATE_PLACEHOLDER:
                    await _attempt(self._chat.tokens.withdraw(self._handle.token))

    async def _acknowledge_later(self) -> None:
        await asyncio.sleep(PATIENCE)
        if self._promise:
            await self.announce()
        async with self._turn:
            await self._acknowledge()

    async def _acknowledge(self) -> None:
        """Give the first response that shows least, unless one has been given."""
        if self._original is not _Original.UNANSWERED:
            return
        response = self._raw.response
        if not self._raw.message:
            quiet = response.defer(thinking=True, ephemeral=True)
        elif "values" in self._data:
            # An empty edit clears the menu, so that the same item can be picked again.
            quiet = response.edit_message()
        else:
            quiet = response.defer()
        if not await _attempt(quiet):
            self._original = _Original.OTHER
        elif self._raw.message:
            self._original = _Original.CLICKED_MESSAGE
        else:
            self._original = _Original.PRIVATE_PLACEHOLDER

    def _should_hold_a_place(self) -> bool:
        """Whether the coming card should be this interaction's own response."""
        if channel_id_of(self.place) != self._raw.channel_id:
            return False
        if self.clicked or not self._raw.message:
            return True
        # Only the response can redraw a private message, so spare it if the card has another way.
        allowed = self._raw.app_permissions
        can_send = allowed.send_messages_in_threads if self.place.thread else allowed.send_messages
        voice = isinstance(self._raw.channel, discord.VoiceChannel | discord.StageChannel)
        can_see = allowed.view_channel and (allowed.connect or not voice)
        return self._raw.guild_id is not None and not (can_send and can_see)

    def _find_place(self) -> Place:
        channel = self._raw.channel
        assert channel, "only a ping has no channel"
        if "target_id" in self._data:
            return place_under(int(self._data["target_id"]), channel, self._raw.guild_id)
        return place_of(channel, self._raw.guild_id)


async def _attempt(response: Awaitable[T]) -> T | None:
    """A response that is lost must not lose the work, whose card has other ways to arrive."""
    try:
        return await response
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        # The text of a connection error may hold the address, and so the token.
        code = error.code if isinstance(error, discord.HTTPException) else type(error).__name__
        log.warning("Discord did not take a response: %s", code)
        return None
