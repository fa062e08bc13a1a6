"""A model and an ability that do as a test says, with no server."""

import json
from contextlib import nullcontext

from core.council.opinion import ToolCall
from core.prompts.prompt import Answer, ModelKind


class ScriptedModel:
    """Gives its replies in turn, and repeats the last."""

    name = "scripted"

    def __init__(self, *replies, kind=ModelKind.HOSTED, room=10**9):
        self.replies, self.kind, self.room = list(replies), kind, room
        self.prompts = []
        self.time_slots = 0

    def fits(self, prompt):
        return sum(len(message.content) for message in prompt.messages) <= self.room

    def time_slot(self, patience=1):
        self.time_slots += 1
        return nullcontext()

    async def complete(self, prompt):
        self.prompts.append(prompt)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, Answer):
            return reply
        return Answer(reply if isinstance(reply, str) else json.dumps(reply), tokens=10)

    @property
    def last_heard(self):
        return self.prompts[-1].messages[-1].content


def whole(prompt):
    return "\n".join(message.content for message in prompt.messages)


class Echo:
    name = "echo"
    manual = "echo repeats its text."
    max_calls = 2
    args_schema = {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
        "additionalProperties": False,
    }

    async def use(self, args):
        output = str(args.get("text", "text is missing"))
        return ToolCall(tool=self.name, args=dict(args), ok="text" in args, output=output)
