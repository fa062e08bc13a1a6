"""The offline self-check: every step of a vote runs, and no model is asked."""

import json
import re
import zlib
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

from core.council.units import Stance
from core.council.vote_input import MessageKind
from core.llm.model import ModelError
from core.locales import Language, language_of, phrase, say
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
            case "summing_up":
                advice = say(_language(prompt), "model.stub_reason")
                reply = {"advice": advice, "recommends": _quoted(prompt, "verdict")}
            case "why":
                reply = {"answer": say(_language(prompt), "model.stub_reason"), "new_facts": False}
            case _:
                raise ModelError(phrase("model.stub_cannot_draft"))
        return Answer(json.dumps(reply, ensure_ascii=False), tokens=0)


def _opinion(prompt: Prompt) -> dict[str, Any]:
    """A checksum picks the stance, so that a few questions show every kind of verdict."""
    asked = prompt.messages[0].content + _quoted(prompt, "context") + _quoted(prompt, "question")
    checksum, language = zlib.crc32(asked.encode(errors="replace")), _language(prompt)
    options = sorted(line.removeprefix("- ") for line in _quoted(prompt, "options").splitlines())
    return {
        "stance": Stance.APPROVE if checksum % 3 else Stance.REJECT,
        "ranking": options,
        "acceptable": options if checksum % 3 else [],
        "confidence": 0.5,
        "reason": say(language, "model.stub_reason"),
        "key_factors": [say(language, "model.stub_factor")],
        "risks": [say(language, "model.stub_risk")],
        "caveats": say(language, "model.stub_caveat"),
    }


def _language(prompt: Prompt) -> Language:
    return language_of(_quoted(prompt, "question"))


def _quoted(prompt: Prompt, tag: str) -> str:
    found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", prompt.messages[-1].content, re.S)
    return found[1] if found else ""
