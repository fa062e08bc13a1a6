"""What a unit sees of its own ability."""

from collections.abc import Mapping
from typing import Any, Protocol

from pydantic import JsonValue

from core.council.opinion import ToolCall


class Ability(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def manual(self) -> str:
        """The prompt text that says what the ability does and which arguments it takes."""

    @property
    def args_schema(self) -> Mapping[str, Any]:
        """The arguments as a strict JSON Schema, without `$ref`."""

    @property
    def max_calls(self) -> int: ...

    async def use(self, args: Mapping[str, JsonValue]) -> ToolCall:
        """Run once. Bad arguments and failures come back as a call that is not ok."""
