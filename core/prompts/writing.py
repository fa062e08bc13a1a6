"""Quoting foreign text in a prompt, and describing the reply."""

import json
import re
from typing import Any

# Our own delimiters, and the control tokens that a model server would obey inside a message.
_MARKUP = re.compile(
    r"<(?=[|｜]|[\s/]{0,8}(?:question|context|evidence|background|options|notes|verdict|follow_up"
    r"|result|think|tool_call|tool_response)\b)",
    re.I,
)

TEXT = {"type": "string"}


def defused(text: str) -> str:
    return _MARKUP.sub("‹", text)


def quoted(tag: str, text: str) -> str:
    """Put foreign text between tags that it cannot close."""
    return f"<{tag}>\n{defused(text)}\n</{tag}>"


def joined(*parts: str, by: str = "\n") -> str:
    return by.join(filter(None, parts))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def object_schema(**properties: Any) -> dict[str, Any]:
    """An object as strict structured output wants it: every key required, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_schema(items: dict[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "maxItems": most}


def choice_schema(*choices: str) -> dict[str, Any]:
    return {"type": "string", "enum": [str(choice) for choice in choices]}
