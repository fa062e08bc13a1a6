"""What an interaction's token can still do after the first response, for 15 minutes.

While a deferred response shows "thinking…", Discord puts the next follow-up in its place, with
its visibility. So a private follow-up must wait until the placeholder is filled or withdrawn.
"""

import asyncio
from dataclasses import dataclass, field
from typing import Self
from weakref import WeakValueDictionary

import discord
from discord.webhook.async_ import async_context

from bot.chat.cards import Card, File
from bot.discord import limits
from bot.discord.errors import if_allowed
from bot.discord.payloads import files_of, message_of

TIME_TO_FILL = 1.0
"""Seconds that a job, which may run on another replica, gets before its placeholder goes."""


@dataclass(frozen=True)
class Handle:
    """The content of `Reply.handle`."""

    token: str = field(default="", repr=False)
    placeholder: int | None = None
    """The public response that waits for a card."""

    def encode(self) -> str:
        return f"{self.token} {self.placeholder}" if self.placeholder else self.token

    @classmethod
    def decode(cls, encoded: str) -> Self:
        token, _, placeholder = encoded.partition(" ")
        return cls(token, int(placeholder) if placeholder else None)


class Tokens:
    """Methods raise the library's errors, among them those of an expired token."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def edit(self, token: str, message_id: int, card: Card) -> None:
        async with self._lock(token):
            await self._webhook(token).edit_message(message_id, **message_of(card))

    async def whisper(self, token: str, card: Card, file: File | None = None) -> None:
        """Follow up privately, with no regard for a placeholder."""
        await self._webhook(token).send(**message_of(card), files=files_of(file), ephemeral=True)

    async def make_way(self, token: str) -> None:
        """Withdraw the placeholder, unless a card fills it first."""
        if await self.empty_placeholder(token) is None:
            return
        await asyncio.sleep(TIME_TO_FILL)
        await self.withdraw(token)

    async def withdraw(self, token: str) -> None:
        """Remove the placeholder if it is still empty."""
        async with self._lock(token):
            if placeholder := await self.empty_placeholder(token):
                with if_allowed():
                    webhook = self._webhook(token)
                    # Deleting alone may leave Discord waiting to put a follow-up there.
                    await webhook.edit_message(placeholder, content=limits.ELLIPSIS)
                    await webhook.delete_message(placeholder)

    async def empty_placeholder(self, token: str) -> int | None:
        webhook = self._webhook(token)
        try:
            # The library's public way to this route needs the live Interaction object.
            original = await async_context.get().get_original_interaction_response(
                webhook.id, token, session=webhook.session
            )
        except discord.NotFound:
            return None
        loading = original.get("flags", 0) & discord.MessageFlags.loading.flag
        return int(original["id"]) if loading else None

    def _webhook(self, token: str) -> discord.Webhook:
        assert self._client.application_id, "the adapter has not been started"
        webhook = discord.Webhook.partial(self._client.application_id, token, client=self._client)
        webhook.type = discord.WebhookType.application
        return webhook

    def _lock(self, token: str) -> asyncio.Lock:
        return self._locks.setdefault(token, asyncio.Lock())
