"""Turning the service's events into the jobs that draw."""

from bot.publishing import drafts, outcomes, personas, plans, polls, votes
from bot.publishing.publisher import Publishing
from core.ledger.database import Transaction
from core.records import TERMINAL, Scope
from core.service.events import (
    DecisionChanged,
    DraftChanged,
    Event,
    PersonaChanged,
    PlanChanged,
    PollUsed,
)

JOBS = votes.JOBS | plans.JOBS | drafts.JOBS | personas.JOBS | outcomes.JOBS


async def on_event(app: Publishing, tx: Transaction, event: Event) -> None:
    match event:
        case _ if _scope_of(event).platform == TERMINAL.platform:
            pass  # it has no cards
        case DecisionChanged():
            await votes.on_change(app, tx, event)
        case PollUsed():
            await polls.on_use(tx, event, *votes.steps_taken(event.decision))
        case PlanChanged():
            await plans.on_change(app, tx, event)
        case DraftChanged():
            await drafts.on_change(app, tx, event)
        case PersonaChanged():
            await personas.on_change(app, tx, event)


def _scope_of(event: Event) -> Scope:
    match event:
        case DecisionChanged() | PollUsed():
            return event.decision.scope
        case DraftChanged():
            return event.draft.scope
        case _:
            return event.caller.scope
