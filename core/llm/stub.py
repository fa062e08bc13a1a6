"""The offline self-check: every step of a vote runs, and no model is asked."""

import json
import zlib
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

from core.council.units import Stance
from core.council.vote_input import MessageKind
from core.llm.model import ModelError
from core.locales import language_of, phrase, say
from core.prompts.prompt import Answer, ModelKind, Prompt


class StubModel:
    name = "stub"
    kind = ModelKind.STUB

    def fits(self, prompt: Prompt) -> bool:
        return True

    def time_slot(self, patience: float = 1) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def complete(self, prompt: Prompt) -> Answer:
        match prompt.purpose:
            case "opinion":
                reply = _opinion(prompt)
            case "clerk":
                reply = {"kind": MessageKind.VOTABLE, "critical": False}
            case _:
                raise ModelError(phrase("model.stub_cannot_draft"))
        return Answer(json.dumps(reply, ensure_ascii=False), tokens=0)


def _opinion(prompt: Prompt) -> dict[str, Any]:
    """A checksum picks the stance, so that a few questions show every kind of verdict."""
    checksum = zlib.crc32("".join(m.content for m in prompt.messages).encode(errors="replace"))
    language = language_of(prompt.messages[-1].content)
    return {
        "stance": Stance.APPROVE if checksum % 3 else Stance.REJECT,
        "confidence": 0.5,
        "reason": say(language, "model.stub_reason"),
        "key_factors": [say(language, "model.stub_factor")],
        "risks": [say(language, "model.stub_risk")],
        "caveats": say(language, "model.stub_caveat"),
    }
