"""Having a model propose the parts that a draft lacks, a few at a time."""

import asyncio
from collections.abc import Sequence

from core.conversations.drafting import NoDraft, ask, is_filler
from core.llm.model import Model, ModelError
from core.locales import Language, Phrase, phrase
from core.method.plan import RawPlan
from core.method.suggesting_prompt import suggesting_prompt
from core.method.suggestions import (
    Part,
    faults,
    filled,
    gaps,
    marked_fields,
    proposed,
    with_blanks,
)
from core.prompts.prompt import ModelKind, Prompt
from core.prompts.reading import Unreadable, read_object
from core.records import Record

_ROUNDS = 2
_AT_ONCE = 40
_AT_ONCE_EMBEDDED = 8
_MOST_PARTS = 600
"""Enough for the most tasks that a plan may have. It bounds what one request can cost."""


class Suggested(Record):
    fields: dict[str, str]
    """The form's fields, with each suggestion in its place and marked."""
    suggestions: tuple[Part, ...]
    remarks: tuple[Phrase, ...]
    """Says what was not read, and why some parts are still blank."""
    tokens: int

    @property
    def text(self) -> str:
        return "\n\n".join(self.fields.values()) + "\n"


async def suggest(raw: RawPlan, language: Language, model: Model) -> Suggested:
    """Raises NoDraft if the model proposed nothing that passes the rules."""
    raw = await asyncio.to_thread(with_blanks, raw)
    asking = _Asking(raw, model)
    await asking.run()
    if not asking.found:
        raise NoDraft(asking.failure, asking.tokens)
    left = len(await asyncio.to_thread(asking.missing))
    blank = (phrase("suggest.left_blank", count=left, why=asking.failure),) if left else ()
    return Suggested(
        fields=await asyncio.to_thread(marked_fields, raw, asking.found, language),
        suggestions=tuple(asking.found),
        remarks=(*asking.warnings[:1], *blank),
        tokens=asking.tokens,
    )


class _Asking:
    def __init__(self, raw: RawPlan, model: Model) -> None:
        self._raw, self._model = raw, model
        self._refused: dict[str, Phrase] = {}
        self.found: list[Part] = []
        self.failure = phrase("suggest.no_usable_text")
        self.tokens = 0
        self.warnings: list[Phrase] = []

    async def run(self) -> None:
        """What is missing or refused after a round is asked for again, in smaller lots."""
        size = _AT_ONCE_EMBEDDED if self._model.kind is ModelKind.EMBEDDED else _AT_ONCE
        for _ in range(_ROUNDS):
            missing = (await asyncio.to_thread(self.missing))[:_MOST_PARTS]
            try:
                for start in range(0, len(missing), size):
                    await self._ask(missing[start : start + size])
            except ModelError as error:
                self.failure = error.reason
                return
            finally:
                self._refused = await asyncio.to_thread(faults, self._raw, self.found)
                self.found = [each for each in self.found if each.path not in self._refused]
            size //= 2

    def missing(self) -> list[Part]:
        return gaps(filled(self._raw, self.found))

    async def _ask(self, parts: Sequence[Part]) -> None:
        prompt = await asyncio.to_thread(self._prompt, parts)
        answer = await ask(self._model, prompt)
        self.tokens += answer.tokens
        self.warnings += filter(None, [answer.warning])
        try:
            reply = read_object(answer)
        except Unreadable as error:
            self.failure = error.reason
        else:
            self.found += (each for each in proposed(parts, reply) if not is_filler(each.text))

    def _prompt(self, parts: Sequence[Part]) -> Prompt:
        raw, model = filled(self._raw, self.found), self._model
        for brief in (model.kind is ModelKind.EMBEDDED, True):
            if model.fits(prompt := suggesting_prompt(raw, parts, self._refused, brief=brief)):
                return prompt
        raise ModelError(phrase("plan.too_long_for_model", model=model.name))
