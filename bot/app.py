"""The only place that wires things together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from bot.chat.adapter import Adapter
from bot.chat.events import Event
from bot.chat.ports import Chat, Interaction
from bot.flows.catalogue import ROUTES, catalogue
from bot.flows.courier import give_up
from bot.flows.dispatch import dispatch
from bot.flows.hold import holding
from bot.flows.routes import JobFlow
from bot.flows.services import Services
from bot.settings import Settings
from core.abilities.toolbox import Toolbox
from core.council.council import Council
from core.council.units import Unit
from core.jobs.fairness import FairSlots
from core.jobs.local import LocalQueue
from core.jobs.queue import Queue
from core.jobs.worker import RETRY_PAUSES, Handler, Worker
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.ledger.outage import Outage, PatientLedger
from core.llm.pool import Models
from core.prompts.prompt import ModelKind

_CALLS_PER_VOTE = len(Unit) + 1


@asynccontextmanager
async def open_council(settings: Settings, *, serving: bool = False) -> AsyncIterator[Council]:
    """The embedded model is not loaded until `council.start()`."""
    async with AsyncExitStack() as stack:
        ledger = await stack.enter_async_context(open_ledger(settings, serving=serving))
        models = await stack.enter_async_context(Models(settings))
        toolbox = await stack.enter_async_context(Toolbox(settings))
        yield Council(settings, settings.weights, ledger, models, toolbox)


@dataclass
class Bot:
    """Flows and jobs, ready for adapters to deliver events to."""

    settings: Settings
    council: Council
    retry_pauses: Sequence[float] = RETRY_PAUSES
    services: Services = field(init=False)
    outage: Outage = field(init=False)
    _chats: dict[str, Chat] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.outage = Outage(lambda: holding(self.services))
        ledger = PatientLedger(self.council.ledger.database, self.outage)
        self.council = replace(self.council, ledger=ledger)
        self.services = Services(
            self.settings,
            catalogue(self.settings),
            ledger,
            self.council,
            self._queue(),
            self._chats,
        )

    async def dispatch(self, interaction: Interaction, event: Event) -> None:
        self.services.metrics.events.labels(interaction.place.scope.platform).inc()
        await dispatch(self.services, interaction, event)

    def attach(self, adapter: Adapter) -> None:
        self._chats[adapter.platform] = adapter.chat

    async def start_jobs(self) -> None:
        """Run the attached platforms' jobs, those left by an earlier process included."""
        handlers = {
            kind: Handler(
                partial(self._run, job.run), partial(self._give_up, job.give_up), job.uses_model
            )
            for kind, job in ROUTES.jobs.items()
        }
        slots, metrics = self._model_slots(), self.services.metrics
        worker = Worker(self.council.ledger, handlers, slots, metrics, self.retry_pauses)
        await self.services.queue.start(worker.work, list(self._chats))

    def _queue(self) -> Queue:
        if self.settings.database_url is None:
            return LocalQueue(self.council.ledger)
        from core.jobs.postgres import PostgresQueue  # needs the postgres extra

        model_kinds = {kind for kind, job in ROUTES.jobs.items() if job.uses_model}
        return PostgresQueue(self.council.ledger, model_kinds, self.settings.takeover_seconds)

    async def _run(self, flow: JobFlow, job: Job) -> None:
        await flow(self.services, job.subject)

    async def _give_up(self, flow: JobFlow, job: Job) -> None:
        await give_up(self.services, flow, job.subject)

    def _model_slots(self) -> FairSlots:
        if self.council.models.shared.kind is ModelKind.EMBEDDED:
            return FairSlots(1)
        return FairSlots(max(1, self.settings.max_calls // _CALLS_PER_VOTE))
