"""The life of a connection to one platform."""

from collections.abc import Sequence
from typing import Protocol

from bot.chat.cards import Card
from bot.chat.ports import Chat
from core.findings import Finding


class Adapter(Protocol):
    @property
    def platform(self) -> str: ...

    @property
    def chat(self) -> Chat: ...

    @property
    def connected(self) -> bool: ...

    async def start(self) -> None:
        """Check the tokens, raising SetupError, and return once events can arrive."""

    async def drain(self) -> None:
        """Take no more events and finish those in hand. `chat` still works."""

    async def close(self) -> None: ...

    async def diagnose(self, samples: Sequence[Card]) -> list[Finding]:
        """Check the installation without starting, and without posting anything."""
