"""The real units and clerk, put to work without a ledger."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace

from core.abilities.toolbox import Toolbox
from core.council.ballot import ballot_prompt, hear
from core.council.briefing import briefing
from core.council.clerk import clerk_prompt, consult_clerk
from core.council.keywords import Keywords
from core.council.matter import Matter, Ruling
from core.council.opinion import Opinion
from core.council.personas import Personas
from core.council.units import Unit
from core.evaluation.memory import Memory
from core.llm.model import Answer, Model, ModelKind, Prompt
from core.llm.pool import Models
from core.llm.settings import ModelSettings

ADVISER = "You are a sensible adviser. Answer the question with yes or no."


@dataclass(frozen=True)
class Bench:
    settings: ModelSettings
    models: Models
    toolbox: Toolbox
    personas: Personas
    keywords: Keywords
    memory: Memory
    with_clerk: bool
    quick: bool
    """Stop each reply once it has decided, and use no abilities."""

    async def vote(self, matter: Matter) -> list[Opinion]:
        return await asyncio.gather(*(self._ballot(unit, matter) for unit in Unit))

    async def advise(self, matter: Matter) -> Opinion:
        """Ask the baseline: one plain prompt, with no persona, contract, example or ability."""
        model, prompt = self._seat(self.models.shared), briefing(ADVISER, matter)
        return await self.memory.recall(
            Opinion,
            self._identity(None, model),
            prompt,
            lambda: hear(prompt, Unit.MELCHIOR, matter, model, None),
        )

    async def rule(self, matter: Matter) -> Ruling | None:
        if not self.with_clerk:
            return None
        model = self._seat(self.models.shared)
        return await self.memory.recall(
            Ruling,
            self._identity(None, model),
            clerk_prompt(matter, model.kind),
            lambda: consult_clerk(matter, model),
        )

    async def _ballot(self, unit: Unit, matter: Matter) -> Opinion:
        model = self._seat(self.models.for_unit(unit))
        ability = None if self.quick else self.toolbox.for_unit(unit, model.kind)
        prompt = ballot_prompt(unit, matter, self.personas, model, ability)
        return await self.memory.recall(
            Opinion,
            (unit, self._identity(unit, model)),
            prompt,
            lambda: hear(prompt, unit, matter, model, ability),
        )

    def _seat(self, model: Model) -> Model:
        return _CutShort(model) if self.quick else model

    def _identity(self, unit: Unit | None, model: Model) -> object:
        """All besides the prompt that an answer depends on."""
        endpoint = self.settings.endpoint(unit)
        place = endpoint.base_url if model.kind is ModelKind.HOSTED else self.settings.local_model
        return model.name, place, endpoint.temperature, self.settings.max_tokens, self.quick


@dataclass(frozen=True)
class _CutShort:
    """A model that stops at the first field that decides nothing."""

    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def kind(self) -> ModelKind:
        return self.model.kind

    def fits(self, prompt: Prompt) -> bool:
        return self.model.fits(prompt)

    def sitting(self, patience: float = 1) -> AbstractAsyncContextManager[None]:
        return self.model.sitting(patience)

    async def complete(self, prompt: Prompt) -> Answer:
        answer = await self.model.complete(replace(prompt, stop=('"confidence"', '"suggestions"')))
        text = answer.text.rstrip()
        return replace(answer, text=f"{text[:-1]}}}") if text.endswith(",") else answer
