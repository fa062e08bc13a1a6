"""What the rest of the program asks of a language model."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol

from core.locales import Refusal


class ModelKind(StrEnum):
    HOSTED = "hosted"
    EMBEDDED = "embedded"
    STUB = "stub"


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Prompt:
    """A request for one JSON object. The messages must describe its shape too."""

    purpose: str
    """The schema's name: opinion, clerk, plan and so on."""
    messages: Sequence[Message]
    schema: Mapping[str, Any]
    reply_tokens: int
    """The longest useful reply. Hosted models get more, since they may reason first."""
    stop: Sequence[str] = ()
    """Ends the reply early, for measurements that need only its first field."""


@dataclass(frozen=True)
class Answer:
    text: str
    tokens: int
    """Prompt and reply together."""
    cut: bool = False
    """The reply stopped at the token limit."""


class ModelError(Refusal):
    """A call failed. The reason names the cause and the setting to change."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> ModelKind: ...

    def fits(self, prompt: Prompt) -> bool:
        """Estimate, without a call, whether the prompt and its reply fit the context."""

    def sitting(self, patience: float = 1) -> AbstractAsyncContextManager[None]:
        """Wait for a slot, then allow the block `patience` times MAGI_TIMEOUT, else ModelError."""

    async def complete(self, prompt: Prompt) -> Answer:
        """Make one call inside a sitting. Raises only ModelError; the text may be blank."""
