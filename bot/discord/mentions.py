"""The Interaction port, for a message that is written to the bot."""

from collections.abc import Mapping

import discord

from bot.chat.cards import Card, File
from bot.chat.forms import Form
from bot.chat.ports import Place, Posted, Reply, Undeliverable
from bot.chat.text import plain
from bot.discord.chat import DiscordChat
from bot.discord.places import role_in
from core.locales import Language, phrase
from core.service.caller import Role


class MentionInteraction:
    """A plain message has no token, so private answers go by direct message."""

    language: Language | None = None
    clicked: Posted | None = None

    def __init__(self, message: discord.Message, place: Place, chat: DiscordChat) -> None:
        self._author = message.author
        self._chat = chat
        self.actor = str(message.author.id)
        self.idempotency_key = str(message.id)
        self.place = place
        self.reply = Reply(person=self.actor, place=place)

    async def role(self) -> Role:
        allowed = getattr(self._author, "guild_permissions", discord.Permissions.none())
        return role_in(self.place, self._author, allowed)

    async def tell(self, card: Card, file: File | None = None) -> None:
        try:
            await self._chat.tell(self.reply, card, file)
        except Undeliverable:
            if file or card != Card(card.headline):
                raise
            # Their DMs are closed. A bare notice does less harm in the thread than unsaid.
            await self._chat.post(
                self.place, card, key=f"{self.idempotency_key}-{plain(card.headline)}"
            )

    async def replace(self, card: Card) -> None:
        await self.tell(card)

    async def open(self, form: Form) -> None:
        raise Undeliverable(phrase("discord.cannot_open_form"))

    async def refuse(
        self, problems: Mapping[str, str], fallback: Card, file: File | None = None
    ) -> None:
        await self.tell(fallback, file)

    def promise(self) -> Reply:
        return self.reply

    async def announce(self) -> Reply:
        return self.reply
