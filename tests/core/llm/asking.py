"""Putting one small question to a model."""

import pytest

from core.llm.model import ModelError
from core.locales import Language
from core.prompts.prompt import Message, Prompt

SCHEMA = {
    "type": "object",
    "properties": {"pattern": {"type": "array", "items": {"type": "string"}, "maxItems": 2}},
    "required": ["pattern"],
    "additionalProperties": False,
}


def prompt(question="Ship it?", purpose="opinion", **fields):
    messages = [Message("system", "You are CASPER. JSON with a stance."), Message("user", question)]
    return Prompt(purpose, messages, SCHEMA, reply_tokens=300, **fields)


async def ask(model, *args, **fields):
    async with model.time_slot():
        return await model.complete(prompt(*args, **fields))


async def complaint(model, *args, **fields):
    """The English reason why asking fails. It must be worded in the other languages too."""
    with pytest.raises(ModelError) as raised:
        await ask(model, *args, **fields)
    english, *others = (raised.value.reason.say(language) for language in Language)
    assert english not in others
    return english
