"""Storing a new decision: who will vote, whether it fits the models, and its number."""

from bisect import bisect_left

from core.conversations.ballot import ballot_fits
from core.council.active_personas import ActivePersonas
from core.council.decision import Decision
from core.council.links import Relation
from core.council.personas import BRIEF, Personas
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
from core.service.votes.poll_run import schedule_close
from core.service.votes.vote_run import DELIBERATE, RecordedPersonas

_CUT_STEP = 200
_MODEL_NOTES = {ModelKind.STUB: "note.stub", ModelKind.EMBEDDED: "note.trial_model"}


class TooLongForModel(Refusal):
    pass


async def start_vote(
    context: Context, tx: Transaction, caller: Caller, new: Decision, idempotency_key: str
) -> Decision:
    """Store the decision, and the job that decides it.

    Raises TooLongForModel or OverLimit having changed nothing, and Duplicate for a used key.
    """
    active = await active_personas(context, tx, new.scope)
    new, personas = fitted(context, new, active), active.personas
    await context.quotas.charge(tx, caller)
    new = _with_council(context, new, personas, await decisions.latest(tx, new.scope))
    if new.origin is None and new.stands_alone and not new.hidden:
        earlier = await decisions.same_question(tx, new)
        new = new.but(origin=earlier and earlier.link(Relation.REPEAT))
    decision = new.but(seq=await counters.next_number(tx, "decision", new.scope), via=caller.via)
    await decisions.add(tx, decision, idempotency_key)
    await working_notes.put(tx, decision.key, RecordedPersonas(personas=dict(personas)))
    await context.request_of_any_server(tx, DELIBERATE, decision.key, decision.scope)
    await schedule_close(context, tx, decision)
    await context.events.emit(tx, VoteStarted(decision, caller))
    if (origin := decision.origin) and origin.relation is not Relation.REPEAT:
        link = decision.link(origin.relation)
        linked = await decisions.change(
            tx, origin.key, lambda each: each.but(follow_ups=(*each.follow_ups, link))
        )
        await context.events.emit(tx, DecisionChanged(linked, caller))
    return decision


def fitted(context: Context, new: Decision, active: ActivePersonas) -> Decision:
    """The decision with the channel's brief, and as much of its evidence as the models can read."""
    if not new.opinions:  # a retry's other votes were cast on the brief that it inherits
        brief = active.versions.get(BRIEF)
        new = new.but(brief=brief.text if brief else "", brief_version=brief and brief.number)

    def cut_to(length: int) -> Decision:
        return new.but(evidence=tuple(each.cut_to(length) for each in new.evidence))

    def overflows(length: int) -> bool:
        return not _fits(context, cut_to(length), active.personas)

    longest = max((len(each.text) for each in new.evidence), default=0)
    if not overflows(longest):
        return new
    if overflows(0):
        raise TooLongForModel(phrase("vote.too_long_for_model"))
    lengths = range(0, longest, _CUT_STEP)
    # The count of messages that were read no longer holds. The evidence says what was cut.
    return cut_to(lengths[bisect_left(lengths, True, key=overflows) - 1]).but(messages_read=None)


def _fits(context: Context, new: Decision, personas: Personas) -> bool:
    model_of = context.models.for_unit
    return all(
        ballot_fits(unit, new.vote_input, personas, model_of(unit), context.ability_of(unit))
        for unit in new.awaited
    )


def _with_council(
    context: Context, new: Decision, personas: Personas, previous: Decision | None
) -> Decision:
    new = new.with_personas(personas)
    if context.settings.clerk and context.models.shared.kind is not ModelKind.EMBEDDED:
        new = new.expecting_advice()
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
