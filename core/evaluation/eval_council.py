"""The real units and clerk, put to work without a ledger."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace

from core.abilities.toolbox import Toolbox
from core.conversations.ballot import cast_ballot, hear
from core.conversations.clerk import consult_clerk
from core.conversations.evidence_summary import with_evidence_summary
from core.council.keywords import Keywords
from core.council.opinion import Opinion
from core.council.personas import Personas
from core.council.unit_prompt import adviser_prompt
from core.council.units import Unit
from core.council.vote_input import ClerkResult, VoteInput
from core.evaluation.answer_cache import AnswerCache
from core.llm.model import Model
from core.llm.pool import Models
from core.llm.settings import ModelSettings
from core.prompts.prompt import Answer, ModelKind, Prompt

ADVISER = "You are a sensible adviser. Answer the question with yes or no."

_DECIDING_NOTHING = ('"confidence"', '"suggestions"')
"""The fields at which a quick run stops a reply."""


@dataclass(frozen=True)
class EvalCouncil:
    settings: ModelSettings
    models: Models
    toolbox: Toolbox
    personas: Personas
    keywords: Keywords
    cache: AnswerCache
    with_clerk: bool
    quick: bool
    """Stop each reply once it has decided, and use no abilities."""

    async def vote(self, vote_input: VoteInput) -> list[Opinion]:
        seats = {unit: self._seat(unit) for unit in Unit}
        vote_input = await with_evidence_summary(vote_input, self.personas, seats.values())
        return await asyncio.gather(*(self._ballot(unit, seats[unit], vote_input) for unit in Unit))

    async def advise(self, vote_input: VoteInput) -> Opinion:
        """Ask the baseline: one plain prompt, with no persona, contract, example or ability."""
        return await hear(
            adviser_prompt(ADVISER, vote_input), Unit.MELCHIOR, vote_input, self._seat(None), None
        )

    async def rule(self, vote_input: VoteInput) -> ClerkResult | None:
        return await consult_clerk(vote_input, self._seat(None)) if self.with_clerk else None

    async def _ballot(self, unit: Unit, seat: "_Seat", vote_input: VoteInput) -> Opinion:
        ability = None if self.quick else self.toolbox.for_unit(unit, seat.kind)
        opinion = await cast_ballot(unit, vote_input, self.personas, seat, ability)
        return opinion.but(latency_ms=seat.latency_ms)

    def _seat(self, unit: Unit | None) -> "_Seat":
        model = self.models.for_unit(unit) if unit else self.models.shared
        endpoint = self.settings.endpoint(unit)
        place = endpoint.base_url if model.kind is ModelKind.HOSTED else self.settings.local_model
        identity = (unit, model.name, place, endpoint.temperature, self.settings.max_tokens)
        return _Seat(model, identity, self.cache, self.quick)


@dataclass
class _Seat:
    """A model for one turn, which is not asked what it has answered in an earlier run."""

    model: Model
    identity: object
    """All besides the prompt that an answer depends on."""
    cache: AnswerCache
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

    def time_slot(self, patience: float = 1) -> AbstractAsyncContextManager[None]:
        return self.model.time_slot(patience)

    async def complete(self, prompt: Prompt) -> Answer:
        if self.quick:
            prompt = replace(prompt, stop=_DECIDING_NOTHING)
        cached = await self.cache.recall(self.identity, prompt, self.model.complete)
        self.latency_ms += cached.latency_ms
        text = cached.answer.text.rstrip()
        stopped = self.quick and text.endswith(",")
        return replace(cached.answer, text=f"{text[:-1]}}}") if stopped else cached.answer
