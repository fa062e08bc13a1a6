"""What an interaction's token can still do after the first response, for 15 minutes.

While a deferred response shows "thinking…", Discord puts the next follow-up in its place, with
its visibility. So a private follow-up must wait until the placeholder is filled or withdrawn.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from weakref import WeakValueDictionary

import discord
from discord.webhook.async_ import async_context

from bot.chat.cards import Card, File
from bot.discord import limits
from bot.discord.errors import if_allowed
from bot.discord.payloads import files_of, message_of

TIME_TO_FILL = 1.0
"""Seconds that a job, which may run on another replica, gets before its placeholder goes."""

_PROMISE_KEPT_SECONDS = 60
_PAUSES_TO_DEADLINE = (0.2, 0.3, 0.5, 1, 1, 0)


@dataclass(frozen=True)
class Handle:
    """The content of `Reply.handle`."""

    token: str = field(default="", repr=False)
    placeholder: int | None = None
    """The public response that waits for a card."""
    promised_by: int | None = None
    """The interaction that is to make that response, once its request has been stored."""

    def encode(self) -> str:
        if self.promised_by:
            return f"{self.token} ?{self.promised_by}"
        return f"{self.token} {self.placeholder}" if self.placeholder else self.token

    @classmethod
    def decode(cls, encoded: str) -> Self:
        token, _, number = encoded.partition(" ")
        if number.startswith("?"):
            return cls(token, promised_by=int(number[1:]))
        return cls(token, int(number) if number else None)


class Tokens:
    """Methods raise the library's errors, among them those of an expired token."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._promises: dict[str, asyncio.Future[int | None]] = {}

    def promise(self, token: str) -> asyncio.Future[int | None]:
        """Have `promised_placeholder` wait for the result of this, in place of asking Discord."""
        loop = asyncio.get_running_loop()
        loop.call_later(_PROMISE_KEPT_SECONDS, self._promises.pop, token, None)
        return self._promises.setdefault(token, loop.create_future())

    async def promised_placeholder(self, handle: Handle) -> int | None:
        """Another process may still be about to make it, or may have died before it could."""
        if promise := self._promises.get(handle.token):
            return await asyncio.shield(promise)
        with if_allowed():
            for pause in _PAUSES_TO_DEADLINE:
                if original := await self._original(handle.token):
                    made_by = int(original.get("interaction_metadata", {}).get("id", 0))
                    private = original.get("flags", 0) & discord.MessageFlags.ephemeral.flag
                    is_ours = made_by == handle.promised_by and not private
                    return int(original["id"]) if is_ours else None
                await asyncio.sleep(pause)
        return None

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
        original = await self._original(token)
        loading = original.get("flags", 0) & discord.MessageFlags.loading.flag
        return int(original["id"]) if loading else None

    async def _original(self, token: str) -> Mapping[str, Any]:
        """The first response's message, which is empty where there is none."""
        webhook = self._webhook(token)
        try:
            # The library's public way to this route needs the live Interaction object.
            return await async_context.get().get_original_interaction_response(
                webhook.id, token, session=webhook.session
            )
        except discord.NotFound:
            return {}

    def _webhook(self, token: str) -> discord.Webhook:
        assert self._client.application_id, "the adapter has not been started"
        webhook = discord.Webhook.partial(self._client.application_id, token, client=self._client)
        webhook.type = discord.WebhookType.application
        return webhook

    def _lock(self, token: str) -> asyncio.Lock:
        return self._locks.setdefault(token, asyncio.Lock())
