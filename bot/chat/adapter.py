"""The life of a connection to one platform."""

from collections.abc import Sequence
from typing import Protocol

from bot.chat.cards import Card
from bot.chat.forms import Form
from bot.chat.ports import Chat
from core.findings import Finding, SetupError


class Unreachable(SetupError):
    """The platform did not answer. Nothing is known to be wrong, so `start` may be called again."""


class Misconfigured(SetupError):
    """`magi serve` ends with it, and `magi doctor` shows its finding."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(str(finding))
        self.finding = finding


class NoAnswer(Misconfigured, Unreachable):
    """It is reported like a wrong setting, but may pass by itself."""


class Adapter(Protocol):
    @property
    def platform(self) -> str: ...

    @property
    def chat(self) -> Chat: ...

    @property
    def connected(self) -> bool: ...

    async def start(self) -> None:
        """Return once events can arrive. Any SetupError but Unreachable needs the operator."""

    async def ended(self) -> str:
        """Wait until the connection is lost for good, and return the cause for the operator."""

    async def drain(self) -> None:
        """Take no more events and finish those in hand. `chat` still works."""

    async def close(self) -> None: ...

    async def diagnose(self, samples: Sequence[Card], forms: Sequence[Form] = ()) -> list[Finding]:
        """Check the installation without starting, and without posting anything."""
