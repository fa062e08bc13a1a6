"""What is sent to a provider, and what to leave out once it has been refused."""

import re
from collections.abc import Mapping, Set
from enum import StrEnum
from typing import Any

from core.llm.failures import Cause, Failure
from core.llm.settings import Endpoint
from core.prompts.prompt import ModelKind, Prompt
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


_FORMAT = re.compile(r"response.?format|schema|json.?(?:object|mode)|structured.?output", re.I)
_LENGTH = re.compile(r"max.?(?:completion.?|output.?|new.?)?tokens|in the completion", re.I)
_NAMED_BY = {
    Feature.MAX_TOKENS: _LENGTH,
    Feature.MAX_COMPLETION_TOKENS: _LENGTH,
    Feature.TEMPERATURE: re.compile(r"temperature", re.I),
    Feature.STOP: re.compile(r"\bstop(?:\b|_)", re.I),
    Feature.JSON_SCHEMA: _FORMAT,
    Feature.JSON_OBJECT: _FORMAT,
}


def request_body(
    prompt: Prompt, endpoint: Endpoint, max_tokens: int | None, refused: Set[Feature]
) -> dict[str, Any]:
    """Build a chat completion request from the best features that are left."""
    embedded = endpoint.kind is ModelKind.EMBEDDED
    body: dict[str, Any] = {
        "model": endpoint.model or "embedded",
        "messages": [{"role": m.role, "content": storable(m.content)} for m in prompt.messages],
    }
    if embedded:
        body |= {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
    if endpoint.temperature is not None and Feature.TEMPERATURE not in refused:
        body["temperature"] = endpoint.temperature
    if prompt.stop and Feature.STOP not in refused:
        body["stop"] = list(prompt.stop)

    limit = max_tokens or prompt.reply_tokens + (0 if embedded else REASONING_TOKENS)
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


def blamed_feature(body: Mapping[str, Any], failure: Failure) -> Feature | None:
    """Find the feature of this request that the provider refused, if that is why it failed."""
    if failure.cause not in (Cause.BAD_REQUEST, Cause.TOO_LONG):
        return None
    sent = {*body, body.get("response_format", {}).get("type")}
    # The message comes first, since the rest of an error may quote the whole request.
    for text in (failure.message, failure.complaint):
        for feature, words in _NAMED_BY.items():
            if feature in sent and words.search(text):
                return feature
    return None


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
