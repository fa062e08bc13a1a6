"""The only place that wires things together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from bot.chat.adapter import Adapter
from bot.chat.events import Event
from bot.chat.ports import Chat, Interaction
from bot.flows.catalogue import ROUTES, catalogue
from bot.flows.dispatch import dispatch
from bot.flows.routes import JobFlow
from bot.flows.services import Services
from bot.jobs.fairness import FairSlots
from bot.jobs.local import LocalQueue
from bot.jobs.worker import RETRY_PAUSES, Handler, Worker
from bot.settings import Settings
from core.abilities.toolbox import Toolbox
from core.council.council import Council
from core.council.units import Unit
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.llm.model import ModelKind
from core.llm.pool import Models

_CALLS_PER_VOTE = len(Unit) + 1


@asynccontextmanager
async def open_council(settings: Settings, *, serving: bool = False) -> AsyncIterator[Council]:
    """The embedded model is not loaded until `council.models.start()`."""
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
    _chats: dict[str, Chat] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        ledger = self.council.ledger
        self.services = Services(
            self.settings,
            catalogue(self.settings),
            ledger,
            self.council,
            LocalQueue(ledger),
            self._chats,
        )

    async def dispatch(self, interaction: Interaction, event: Event) -> None:
        await dispatch(self.services, interaction, event)

    def attach(self, adapter: Adapter) -> None:
        self._chats[adapter.platform] = adapter.chat

    async def start_jobs(self) -> None:
        """Run the attached platforms' jobs, those left by an earlier process included."""
        handlers = {
            kind: Handler(
                partial(self._run, job.run), partial(self._run, job.give_up), job.uses_model
            )
            for kind, job in ROUTES.jobs.items()
        }
        worker = Worker(self.council.ledger, handlers, self._model_slots(), self.retry_pauses)
        await self.services.queue.start(worker.work, list(self._chats))

    async def _run(self, flow: JobFlow, job: Job) -> None:
        await flow(self.services, job.subject)

    def _model_slots(self) -> FairSlots:
        if self.council.models.shared.kind is ModelKind.EMBEDDED:
            return FairSlots(1)
        return FairSlots(max(1, self.settings.max_calls // _CALLS_PER_VOTE))
