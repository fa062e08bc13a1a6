"""Admitting a motion to the council: who will sit, whether it fits, and its number."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.abilities.toolbox import Toolbox
from core.conversations.ballot import ballot_fits
from core.council.ability import Ability
from core.council.clerk import clerk_prompt
from core.council.decision import Decision, Relation
from core.council.keywords import Keywords
from core.council.new_decisions import CONTEXT_LIMIT
from core.council.personas import CONTRACT, Personas, load_personas
from core.council.settings import CouncilSettings
from core.council.tally import Weights
from core.council.unit_prompt import prompt_with_examples
from core.council.units import Unit
from core.council.vote_input import ClerkResult, VoteInput
from core.ledger import counters, decisions
from core.ledger.database import Ledger, Transaction
from core.ledger.persona_versions import seating_in
from core.llm.pool import Models
from core.locales import Phrase, Refusal, phrase
from core.prompts.prompt import ModelKind
from core.records import Scope


class TooLongForModel(Refusal):
    pass


@dataclass(frozen=True)
class Council:
    settings: CouncilSettings
    weights: Weights | None
    ledger: Ledger
    models: Models
    toolbox: Toolbox

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.settings.critical_keywords or None)

    async def start(self) -> None:
        """Get the models ready for a vote. Raises SetupError."""
        blank, contract = VoteInput(""), load_personas(self.settings.personas_dir)[CONTRACT].text
        openings = [prompt_with_examples("", contract, blank)]
        if self.settings.clerk and self.models.shared.kind is ModelKind.EMBEDDED:
            openings.append(clerk_prompt(blank, ModelKind.EMBEDDED))
        await self.models.start(openings)

    def ability_of(self, unit: Unit) -> Ability | None:
        return self.toolbox.for_unit(unit, self.models.for_unit(unit).kind)

    async def personas(self, tx: Transaction, scope: Scope) -> Personas:
        return (await seating_in(tx, scope, self.settings.personas_dir)).personas

    async def admit(
        self, tx: Transaction, motion: Decision, delivery: str, discussion: Sequence[str] = ()
    ) -> Decision:
        """Number and store a motion, with as much of the discussion as fits.

        Raises TooLongForModel before it writes, and Duplicate if the delivery was seen before.
        """
        personas = await self.personas(tx, motion.scope)
        self.check_fits(motion, personas)
        if discussion:
            motion = self._with_discussion(motion, discussion, personas)
        motion = self._seated(motion, personas, await decisions.latest(tx, motion.scope))
        if motion.origin is None and motion.stands_alone:
            earlier = await decisions.same_question(tx, motion)
            motion = motion.but(origin=earlier and earlier.link(Relation.REPEAT))
        decision = motion.but(seq=await counters.next_number(tx, "decision", motion.scope))
        await decisions.add(tx, decision, delivery)
        if (origin := decision.origin) and origin.relation is not Relation.REPEAT:
            follow_up = decision.link(origin.relation)
            await decisions.change(
                tx, origin.key, lambda d: d.but(follow_ups=(*d.follow_ups, follow_up))
            )
        return decision

    def check_fits(self, motion: Decision, personas: Personas) -> None:
        if not self._fits(motion, personas):
            raise TooLongForModel(phrase("vote.too_long_for_model"))

    def _fits(self, motion: Decision, personas: Personas) -> bool:
        return all(
            ballot_fits(
                unit, motion.vote_input, personas, self.models.for_unit(unit), self.ability_of(unit)
            )
            for unit in motion.awaited
        )

    def _with_discussion(
        self, motion: Decision, discussion: Sequence[str], personas: Personas
    ) -> Decision:
        def dropping(oldest: int) -> Decision:
            kept = discussion[oldest:]
            context = "\n\n".join(filter(None, ("\n".join(kept), motion.context)))
            return motion.but(
                context=context, messages_read=(motion.messages_read or 0) + len(kept)
            )

        def fits(oldest: int) -> bool:
            shortened = dropping(oldest)
            return len(shortened.context) <= CONTEXT_LIMIT and self._fits(shortened, personas)

        return dropping(bisect_left(range(len(discussion)), True, key=fits))

    def _seated(self, motion: Decision, personas: Personas, previous: Decision | None) -> Decision:
        hashes = {name: persona.fingerprint.sha256 for name, persona in personas.items()}
        before = previous.persona_hashes if previous else {}
        changed = [name for name in hashes if before.get(name, hashes[name]) != hashes[name]]
        return motion.but(
            weights=self.weights,
            roles={unit: personas[unit.slug].role for unit in Unit},
            persona_hashes=hashes,
            clerk_result=motion.clerk_result or (None if self.settings.clerk else ClerkResult()),
        ).noting(
            *self._model_notes(),
            *(persona.warning for persona in personas.values() if persona.warning),
            *(phrase("note.persona_changed", name=name.upper()) for name in changed),
        )

    def _model_notes(self) -> list[Phrase]:
        kinds = {self.models.for_unit(unit).kind for unit in Unit}
        codes = {ModelKind.STUB: "note.stub", ModelKind.EMBEDDED: "note.trial_model"}
        return [phrase(code) for kind, code in codes.items() if kind in kinds]
