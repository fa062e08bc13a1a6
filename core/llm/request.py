"""What is sent to a provider, less what it is known to refuse."""

from base64 import b64encode
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from core.llm.settings import Endpoint
from core.prompts.prompt import Message, ModelKind, Prompt
from core.prompts.reading import storable

REASONING_TOKENS = 6000
"""Room for a hosted model to think before it answers."""

_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minItems", "maxItems", "minLength", "maxLength", "pattern"),
}


class Feature(StrEnum):
    """A part of a request that some providers refuse."""

    JSON_SCHEMA = "json_schema"
    JSON_OBJECT = "json_object"
    MAX_TOKENS = "max_tokens"
    MAX_COMPLETION_TOKENS = "max_completion_tokens"
    TEMPERATURE = "temperature"
    STOP = "stop"
    SYSTEM_ROLE = "system"
    IMAGES = "images"
    NO_REMINDER = "no_reminder"
    """Refused where the model answers with a function call, unless it is told that it has none."""
    ABILITY = "ability"
    """Refused where even that does not help. Only the prompt's author can leave it out."""


FORMATS = frozenset({Feature.JSON_SCHEMA, Feature.JSON_OBJECT})

_REMINDER = (
    "No function can be called in this conversation. Whatever you want to do, write the JSON "
    "object for it as the plain text of your final message."
)


@dataclass(frozen=True)
class Terms:
    """How a model must be asked."""

    refused: frozenset[Feature] = frozenset()
    ceiling: int | None = None
    """The longest reply to ask for, if the provider has refused a longer one."""

    def without(self, features: Set[Feature]) -> "Terms":
        return replace(self, refused=self.refused | features)


def request_body(
    prompt: Prompt, endpoint: Endpoint, max_tokens: int | None, terms: Terms
) -> dict[str, Any]:
    """Build a chat completion request from the best features that are left."""
    embedded, refused = endpoint.kind is ModelKind.EMBEDDED, terms.refused
    with_images = not embedded and Feature.IMAGES not in refused
    body: dict[str, Any] = {
        "model": endpoint.model or "embedded",
        "messages": [
            {"role": message.role, "content": _content(message, with_images)}
            for message in _turns(prompt.messages, refused)
        ],
    }
    if embedded:
        body |= {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
    if endpoint.temperature is not None and Feature.TEMPERATURE not in refused:
        body["temperature"] = endpoint.temperature
    if prompt.stop and Feature.STOP not in refused:
        body["stop"] = list(prompt.stop)

    limit = max_tokens or prompt.reply_tokens + (0 if embedded else REASONING_TOKENS)
    limit = min(limit, terms.ceiling or limit)
    if Feature.MAX_TOKENS not in refused:
        body["max_tokens"] = limit
    elif Feature.MAX_COMPLETION_TOKENS not in refused:
        body["max_completion_tokens"] = limit

    if Feature.JSON_SCHEMA not in refused:
        schema = dict(prompt.schema) if embedded else _without_bounds(prompt.schema)
        described = {"name": prompt.purpose, "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    elif Feature.JSON_OBJECT not in refused:
        body["response_format"] = {"type": "json_object"}
    return body


def features_of(body: Mapping[str, Any], terms: Terms) -> set[Feature]:
    """Those that a request uses."""
    names = {*body, body.get("response_format", {}).get("type")}
    names |= {message["role"] for message in body["messages"]}
    if any(isinstance(message["content"], list) for message in body["messages"]):
        names.add(Feature.IMAGES)
    return {each for each in Feature if each in names} | ({Feature.NO_REMINDER} - terms.refused)


def reply_limit(body: Mapping[str, Any]) -> int:
    """The longest reply that a request asks for, or 0 if it does not say."""
    return int(body.get("max_tokens") or body.get("max_completion_tokens") or 0)


def _turns(messages: Sequence[Message], refused: Set[Feature]) -> list[Message]:
    turns = list(messages)
    if Feature.NO_REMINDER in refused:
        turns[0] = replace(turns[0], content=f"{turns[0].content}\n\n{_REMINDER}")
    if Feature.SYSTEM_ROLE in refused and turns[0].role == "system":
        # One turn, since such models also want user and assistant to alternate.
        system, user, *rest = turns
        return [replace(user, content=f"{system.content}\n\n{user.content}"), *rest]
    return turns


def _content(message: Message, with_images: bool) -> str | list[dict[str, Any]]:
    text = storable(message.content)
    if not (with_images and message.images):
        return text
    urls = (f"data:{i.media_type};base64,{b64encode(i.data).decode()}" for i in message.images)
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"type": "text", "text": text}, *images]


def _without_bounds(schema: Any) -> Any:
    """Providers disagree on which bounds they take, and every reply is validated here anyway."""
    if isinstance(schema, Mapping):
        # A property may be called "pattern" too, but its value is a schema.
        return {
            key: _without_bounds(value)
            for key, value in schema.items()
            if key not in _BOUNDS or isinstance(value, Mapping)
        }
    return [_without_bounds(item) for item in schema] if isinstance(schema, list) else schema
