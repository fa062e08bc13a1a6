"""A request to a model, and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from core.locales import Phrase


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
    offers_ability: bool = False


@dataclass(frozen=True)
class Answer:
    text: str
    tokens: int
    """Prompt and reply together, estimated if the provider does not say."""
    cut: bool = False
    """The reply stopped at the token limit."""
    warning: Phrase | None = None
    """The model read only part of the prompt. This says so, with the setting that mends it."""
    images_dropped: bool = False
    """The prompt had images, and the model answered without seeing them."""
