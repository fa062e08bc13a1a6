"""The Discord adapter: its life cycle, and the way from an event to its flow."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import discord

from bot.chat.cards import Card
from bot.chat.commands import Catalogue
from bot.chat.events import Event, Mentioned
from bot.chat.forms import Form
from bot.chat.hand_back import hand_back, typed_in
from bot.chat.ports import Dispatch, Interaction
from bot.chat.text import line
from bot.discord import installation
from bot.discord.chat import DiscordChat
from bot.discord.client import Client, quieten_library
from bot.discord.incoming import addressed_to, calls_unheard, event_of
from bot.discord.interactions import DiscordInteraction
from bot.discord.manifest import command_list
from bot.discord.mentions import MentionInteraction
from bot.discord.names import with_names
from bot.discord.places import PLATFORM, guild_id_of, place_under
from bot.discord.settings import DiscordSettings
from core.findings import Finding
from core.locales import Language, say
from core.secrets import mask_secrets


class DiscordAdapter:
    platform = PLATFORM

    def __init__(
        self,
        settings: DiscordSettings,
        catalogue: Catalogue,
        dispatch: Dispatch,
        language: Language,
    ) -> None:
        quieten_library()
        self._settings = settings
        self._catalogue = catalogue
        self._dispatch = dispatch
        self._language = language
        self._commands = command_list(catalogue, language)
        self._client = Client(settings, self._commands, self._on_interaction, self._on_message)
        self.chat = DiscordChat(self._client)
        self._draining = False
        self._in_hand: set[asyncio.Future[None]] = set()

    @property
    def connected(self) -> bool:
        return self._client.listening

    async def start(self) -> None:
        await self._client.call_up()

    async def ended(self) -> str:
        return str(await self._client.lost())

    async def drain(self) -> None:
        self._draining = True
        if self._in_hand:
            await asyncio.wait(self._in_hand)

    async def close(self) -> None:
        await self._client.hang_up()

    async def diagnose(self, samples: Sequence[Card], forms: Sequence[Form] = ()) -> list[Finding]:
        """Discord has no way to check a card or a form without showing it, so both go unused."""
        return await installation.diagnose(self._settings, self._commands)

    async def _on_interaction(self, raw: discord.Interaction) -> None:
        with self._held():
            interaction = DiscordInteraction(raw, self.chat)
            async with interaction.answered():
                if event := await event_of(raw, self._catalogue):
                    await self._take(interaction, event)
                else:
                    await self._notice(interaction, "discord.old_command")

    async def _on_message(self, message: discord.Message) -> None:
        assert self._client.user
        said = addressed_to(self._client.user.id, message)
        if said is None and not calls_unheard(message):
            return
        with self._held():
            channel: discord.abc.Snowflake = message.channel
            if isinstance(channel, discord.PartialMessageable):
                # Not in the cache yet, and its kind decides the scope.
                channel = await self._client.fetch_channel(channel.id)
            guild = getattr(channel, "guild", None)
            place = place_under(message.id, channel, guild.id if guild else None)
            interaction = MentionInteraction(message, place, self.chat)
            if said is None:
                await self._notice(interaction, "discord.role_mentioned")
            else:
                (said,) = await with_names(self._client, guild_id_of(place), [said])
                await self._take(interaction, Mentioned(said))

    async def _take(self, interaction: Interaction, event: Event) -> None:
        """Discord delivers nothing twice, so what no flow will answer is handed back."""
        if self._draining:
            await self._notice(interaction, "discord.restarting", typed_in(event))
            return
        try:
            await self._dispatch(interaction, event)
        except Exception:
            await self._notice(interaction, "bot.unexpected", typed_in(event))
            raise

    async def _notice(self, interaction: Interaction, code: str, typed: Sequence[str] = ()) -> None:
        words = line(say(interaction.language or self._language, code))
        await hand_back(interaction, Card(words), [mask_secrets(text) for text in typed])

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Make `drain` wait for this event."""
        done = asyncio.get_running_loop().create_future()
        self._in_hand.add(done)
        try:
            yield
        finally:
            self._in_hand.remove(done)
            done.set_result(None)
