"""What the use cases report. `caller` is None where a job made the change."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from core.council.active_personas import Change
from core.council.decision import Decision
from core.council.personas import Source
from core.ledger.database import Transaction
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan
from core.service.caller import Caller


@dataclass(frozen=True)
class DecisionChanged:
    decision: Decision
    caller: Caller | None = None


class VoteStarted(DecisionChanged):
    pass


@dataclass(frozen=True)
class PollUsed:
    """Someone has voted in an open poll, or is about to close it. The decision is as it was."""

    decision: Decision
    caller: Caller


@dataclass(frozen=True)
class DraftChanged:
    draft: PlanDraft
    caller: Caller | None = None


@dataclass(frozen=True)
class PlanChanged:
    plan: PostedPlan
    before: PostedPlan | None
    caller: Caller


@dataclass(frozen=True)
class PersonaChanged:
    change: Change
    subject: str
    reach: Source
    caller: Caller


Event = DecisionChanged | PollUsed | DraftChanged | PlanChanged | PersonaChanged


@dataclass(frozen=True)
class Events:
    subscribers: list[Callable[[Transaction, Event], Awaitable[None]]] = field(default_factory=list)
    """Each joins the transaction that makes the change, so the jobs it asks for are never lost."""

    async def emit(self, tx: Transaction, event: Event) -> None:
        for subscriber in self.subscribers:
            await subscriber(tx, event)
