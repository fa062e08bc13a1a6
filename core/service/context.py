"""What every use case and job works with."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from typing import ClassVar

from core.abilities.toolbox import Toolbox
from core.council.ability import Ability
from core.council.keywords import Keywords
from core.council.units import Unit
from core.jobs.queue import Requests
from core.ledger import jobs, working_notes
from core.ledger.database import Ledger, Transaction
from core.ledger.jobs import Job
from core.ledger.working_notes import WorkingNote
from core.llm.pool import Models
from core.metrics import Metrics
from core.records import TERMINAL, Scope
from core.service.access import Access
from core.service.caller import Caller
from core.service.events import Events
from core.service.partials import Partials
from core.service.quotas import Quotas
from core.service.settings import ServiceSettings
from core.service.waiting import Watcher


class Receipt(WorkingNote):
    """Stored under the idempotency key of a request that has been carried out."""

    kind: ClassVar[str] = "receipt"


async def _no_link(key: str) -> str | None:
    return None


class Context:
    def __init__(
        self, settings: ServiceSettings, ledger: Ledger, models: Models, queue: Requests
    ) -> None:
        self.settings, self.ledger, self.models, self.queue = settings, ledger, models, queue
        self.toolbox, self.events, self.metrics = Toolbox(settings), Events(), Metrics()
        self.access, self.quotas = Access(settings), Quotas(settings, self.metrics)
        self.keywords = Keywords(settings.critical_keywords or None)
        self.watcher, self.partials = Watcher(ledger), Partials()
        self.events.subscribers.append(self.watcher.on_event)
        self.link_to_card: Callable[[str], Awaitable[str | None]] = _no_link
        """Takes a record's key. Whoever draws the cards sets it."""
        self.reaches: Callable[[str], bool] = lambda _: True
        """Whether cards appear on a platform. A server sets it."""

    def ability_of(self, unit: Unit) -> Ability | None:
        return self.toolbox.for_unit(unit, self.models.for_unit(unit).kind)

    @asynccontextmanager
    async def write_once(self, caller: Caller) -> AsyncIterator[Transaction]:
        """A transaction that raises Duplicate if this request has been carried out before."""
        async with self.ledger.write() as tx:
            await working_notes.add(tx, caller.idempotency_key, Receipt())
            yield tx

    async def request(self, tx: Transaction, kind: str, subject: str, scope: Scope) -> None:
        """Have a job run after this transaction commits."""
        await self.queue.request(tx, Job(kind, subject, scope.platform, scope.workspace))

    async def request_of_any_server(
        self, tx: Transaction, kind: str, subject: str, scope: Scope
    ) -> None:
        """For work that needs no chat, and that a token may ask for where its platform is absent.

        A server runs the jobs of its own platforms, and the terminal's.
        """
        runs_as = scope.platform if self.reaches(scope.platform) else TERMINAL.platform
        await self.request(tx, kind, subject, scope.but(platform=runs_as))

    async def schedule(
        self, tx: Transaction, kind: str, subject: str, scope: Scope, at: datetime
    ) -> None:
        """Have a server run a job at that time, or as soon afterwards as one is up."""
        await jobs.schedule(tx, Job(kind, subject, scope.platform, scope.workspace), at)


class UseCases:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.ledger, self.access, self.events = context.ledger, context.access, context.events
