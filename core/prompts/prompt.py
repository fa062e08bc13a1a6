"""A request to a model, and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal


class ModelKind(StrEnum):
    HOSTED = "hosted"
    EMBEDDED = "embedded"
    STUB = "stub"


@dataclass(frozen=True)
class Image:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    images: tuple[Image, ...] = ()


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
    images_dropped: bool = False
