"""Storing a new decision: who will vote, whether it fits the models, and its number."""

from bisect import bisect_left
from collections.abc import Sequence

from core.conversations.ballot import ballot_fits
from core.council.decision import Decision, Relation
from core.council.new_decisions import CONTEXT_LIMIT
from core.council.personas import Personas
from core.council.units import Unit
from core.council.vote_input import ClerkResult
from core.ledger import counters, decisions, working_notes
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.prompts.prompt import ModelKind
from core.service.caller import Caller
from core.service.context import Context
from core.service.events import DecisionChanged, VoteStarted
from core.service.personas import active_personas
from core.service.vote_run import DELIBERATE, RecordedPersonas

_MODEL_NOTES = {ModelKind.STUB: "note.stub", ModelKind.EMBEDDED: "note.trial_model"}


class TooLongForModel(Refusal):
    pass


async def start_vote(
    context: Context,
    tx: Transaction,
    caller: Caller,
    new: Decision,
    idempotency_key: str,
    discussion: Sequence[str] = (),
) -> Decision:
    """Store the decision, with as much of the discussion as fits, and the job that decides it.

    Raises TooLongForModel or OverLimit having changed nothing, and Duplicate for a used key.
    """
    personas = await fitting_personas(context, tx, new)
    await context.quotas.charge(tx, caller)
    if discussion:
        new = _with_discussion(context, new, discussion, personas)
    new = _with_council(context, new, personas, await decisions.latest(tx, new.scope))
    if new.origin is None and new.stands_alone:
        earlier = await decisions.same_question(tx, new)
        new = new.but(origin=earlier and earlier.link(Relation.REPEAT))
    decision = new.but(seq=await counters.next_number(tx, "decision", new.scope), via=caller.via)
    await decisions.add(tx, decision, idempotency_key)
    await working_notes.put(tx, decision.key, RecordedPersonas(personas=dict(personas)))
    await context.request(tx, DELIBERATE, decision.key, decision.scope)
    await context.events.emit(tx, VoteStarted(decision, caller))
    if (origin := decision.origin) and origin.relation is not Relation.REPEAT:
        link = decision.link(origin.relation)
        linked = await decisions.change(
            tx, origin.key, lambda each: each.but(follow_ups=(*each.follow_ups, link))
        )
        await context.events.emit(tx, DecisionChanged(linked, caller))
    return decision


async def fitting_personas(context: Context, tx: Transaction, new: Decision) -> Personas:
    """The personas in force, if the models can read them together with this question."""
    personas = (await active_personas(context, tx, new.scope)).personas
    if not _fits(context, new, personas):
        raise TooLongForModel(phrase("vote.too_long_for_model"))
    return personas


def _fits(context: Context, new: Decision, personas: Personas) -> bool:
    model_of = context.models.for_unit
    return all(
        ballot_fits(unit, new.vote_input, personas, model_of(unit), context.ability_of(unit))
        for unit in new.awaited
    )


def _with_discussion(
    context: Context, new: Decision, discussion: Sequence[str], personas: Personas
) -> Decision:
    def dropping(oldest: int) -> Decision:
        kept = discussion[oldest:]
        text = "\n\n".join(filter(None, ("\n".join(kept), new.context)))
        return new.but(context=text, messages_read=(new.messages_read or 0) + len(kept))

    def fits(oldest: int) -> bool:
        shortened = dropping(oldest)
        return len(shortened.context) <= CONTEXT_LIMIT and _fits(context, shortened, personas)

    return dropping(bisect_left(range(len(discussion)), True, key=fits))


def _with_council(
    context: Context, new: Decision, personas: Personas, previous: Decision | None
) -> Decision:
    new = new.with_personas(personas)
    hashes, before = new.persona_hashes, previous.persona_hashes if previous else {}
    changed = [name for name in hashes if before.get(name, hashes[name]) != hashes[name]]
    kinds = {context.models.for_unit(unit).kind for unit in Unit}
    return new.but(
        weights=context.settings.weights,
        clerk_result=new.clerk_result or (None if context.settings.clerk else ClerkResult()),
    ).noting(
        *(phrase(code) for kind, code in _MODEL_NOTES.items() if kind in kinds),
        *(persona.warning for persona in personas.values() if persona.warning),
        *(phrase("note.persona_changed", name=name.upper()) for name in changed),
    )
