"""Finding a decision of the caller's channel, and changing one that is locked."""

from core.council.decision import Decision, State
from core.ledger import decisions
from core.ledger.database import Transaction
from core.locales import phrase
from core.records import number_of
from core.service.caller import Caller
from core.service.context import Context
from core.service.errors import Conflict, NotFound
from core.service.events import DecisionChanged


async def numbered_decision(tx: Transaction, caller: Caller, seq: int, *states: State) -> Decision:
    """With `states`, only a question's decision, in one of those."""
    if (decision := await decisions.numbered(tx, caller.scope, seq)) is None:
        raise NotFound(phrase("vote.not_found", number=number_of(seq)))
    caller.language = decision.language
    if states and (decision.state not in states or decision.plan):
        raise not_now(decision)
    return decision


async def locked_decision(tx: Transaction, caller: Caller, seq: int) -> Decision:
    return await decisions.locked(tx, (await numbered_decision(tx, caller, seq)).key)


async def save_decision(
    context: Context, tx: Transaction, decision: Decision, caller: Caller | None = None
) -> Decision:
    await decisions.save(tx, decision)
    await context.events.emit(tx, DecisionChanged(decision, caller))
    return decision


def not_now(decision: Decision) -> Conflict:
    return Conflict(phrase("vote.not_now", number=decision.number))
