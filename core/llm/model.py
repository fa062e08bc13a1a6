"""What the rest of the program asks of a language model."""

from contextlib import AbstractAsyncContextManager
from typing import Protocol

from core.locales import Refusal
from core.prompts.prompt import Answer, ModelKind, Prompt


class ModelError(Refusal):
    """A call failed. The reason names the cause and the setting to change."""


class CallsFunctions(ModelError):
    """However it is asked, the model answers a prompt's ability with a function call."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> ModelKind: ...

    def fits(self, prompt: Prompt) -> bool:
        """Estimate, without a call, whether the prompt and its reply fit the context."""

    def time_slot(self, patience: float = 1) -> AbstractAsyncContextManager[None]:
        """Wait for a slot, then allow the block `patience` times MAGI_TIMEOUT, else ModelError."""

    async def complete(self, prompt: Prompt) -> Answer:
        """Make one call inside a time slot. Raises only ModelError; the text may be blank."""
