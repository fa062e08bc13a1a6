"""The real units and clerk, put to work without a ledger."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace

from core.abilities.toolbox import Toolbox
from core.council.ballot import cast_ballot, hear
from core.council.briefing import briefing
from core.council.clerk import consult_clerk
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

_DECIDING_NOTHING = ('"confidence"', '"suggestions"')
"""The fields at which a quick run stops a reply."""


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
        return await hear(briefing(ADVISER, matter), Unit.MELCHIOR, matter, self._seat(None), None)

    async def rule(self, matter: Matter) -> Ruling | None:
        return await consult_clerk(matter, self._seat(None)) if self.with_clerk else None

    async def _ballot(self, unit: Unit, matter: Matter) -> Opinion:
        seat = self._seat(unit)
        ability = None if self.quick else self.toolbox.for_unit(unit, seat.kind)
        opinion = await cast_ballot(unit, matter, self.personas, seat, ability)
        return opinion.but(latency_ms=seat.latency_ms)

    def _seat(self, unit: Unit | None) -> "_Seat":
        model = self.models.for_unit(unit) if unit else self.models.shared
        endpoint = self.settings.endpoint(unit)
        place = endpoint.base_url if model.kind is ModelKind.HOSTED else self.settings.local_model
        identity = (unit, model.name, place, endpoint.temperature, self.settings.max_tokens)
        return _Seat(model, identity, self.memory, self.quick)


@dataclass
class _Seat:
    """A model for one turn, which is not asked what it has answered in an earlier run."""

    model: Model
    identity: object
    """All besides the prompt that an answer depends on."""
    memory: Memory
    quick: bool
    latency_ms: int = 0
    """What its answers took when they were given."""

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
        if self.quick:
            prompt = replace(prompt, stop=_DECIDING_NOTHING)
        kept = await self.memory.recall(self.identity, prompt, self.model.complete)
        self.latency_ms += kept.latency_ms
        text = kept.answer.text.rstrip()
        stopped = self.quick and text.endswith(",")
        return replace(kept.answer, text=f"{text[:-1]}}}") if stopped else kept.answer
