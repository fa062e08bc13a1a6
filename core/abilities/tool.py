"""What the three abilities share: checking arguments, timing, and the limit on output."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Generic, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    JsonValue,
    ValidationError,
    model_validator,
)

from core.abilities.settings import AbilitySettings
from core.council.opinion import ToolCall

MAX_COMPLAINTS = 5

_GAP = "\n[… output cut …]\n"

AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Texts = Annotated[list[str], _OneOrMany]


class Arguments(BaseModel):
    """Arguments as models write them, where null stands for a value left out."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given


class ToolFailed(Exception):
    """The message is what the unit is told."""


ArgumentsT = TypeVar("ArgumentsT", bound=Arguments)


class Tool(ABC, Generic[ArgumentsT]):
    name: str
    manual: str
    args_schema: Mapping[str, Any]
    arguments: type[ArgumentsT]

    def __init__(self, settings: AbilitySettings) -> None:
        self.max_calls = settings.ability_calls
        self.max_output = settings.ability_output

    @abstractmethod
    async def perform(self, arguments: ArgumentsT) -> str:
        """Return the output, or raise ToolFailed."""

    async def use(self, args: Mapping[str, JsonValue]) -> ToolCall:
        started = time.monotonic()
        try:
            ok, output = True, await self.perform(self._checked(args))
        except ToolFailed as failure:
            ok, output = False, str(failure)
        return ToolCall(
            tool=self.name,
            args=dict(args),
            ok=ok,
            output=_clipped(output, self.max_output),
            latency_ms=round((time.monotonic() - started) * 1000),
        )

    def _checked(self, args: Mapping[str, JsonValue]) -> ArgumentsT:
        try:
            return self.arguments.model_validate(dict(args))
        except ValidationError as error:
            complaints = (
                f"{'.'.join(map(str, problem['loc'])) or 'args'}: {problem['msg']}"
                for problem in error.errors()[:MAX_COMPLAINTS]
            )
            raise ToolFailed("\n".join(("Bad arguments.", *complaints))) from None


def one_line(text: str) -> str:
    return " ".join(text.split())


def _clipped(output: str, limit: int) -> str:
    """Cut from the middle, since results and errors come last."""
    if len(output) <= limit:
        return output
    tail = limit // 4
    return output[: limit - tail - len(_GAP)] + _GAP + output[-tail:]
