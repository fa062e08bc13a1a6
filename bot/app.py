"""The only place that wires things together."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

from bot.chat.adapter import Adapter
from bot.chat.events import Event
from bot.chat.ports import Chat, Interaction
from bot.flows.catalogue import catalogue
from bot.flows.dispatch import dispatch
from bot.flows.request import Request, idempotency_key_of
from bot.publishing import subscriber
from bot.publishing.location import ChatCaller
from bot.publishing.publisher import Publishing, give_up, link_to_card
from bot.publishing.storage_outage import storage_outage
from bot.settings import Settings
from core.council.units import Unit
from core.jobs.fairness import FairSlots
from core.jobs.local import LocalQueue
from core.jobs.queue import JobKind, Owner, Queue, Work
from core.jobs.scheduler import Scheduler
from core.jobs.worker import RETRY_PAUSES, Handler, Worker
from core.ledger.database import Ledger
from core.ledger.jobs import Job
from core.ledger.opening import open_ledger
from core.ledger.outage import Outage, PatientLedger
from core.llm.pool import Models
from core.locales import Language
from core.prompts.prompt import ModelKind
from core.records import TERMINAL
from core.service.context import Context
from core.service.magi import JOBS, Magi
from core.service.votes.foreground import ForegroundQueue

log = logging.getLogger(__name__)

_CALLS_PER_VOTE = len(Unit) + 1


@asynccontextmanager
async def open_magi(settings: Settings) -> AsyncIterator[Magi]:
    """The service for one `magi` command. No model is loaded until `magi.start()`."""
    async with open_ledger(settings) as ledger, Models(settings) as models:
        magi = Magi(Context(settings, ledger, models, ForegroundQueue()))
        await magi.foreground.close_orphans()
        try:
            yield magi
        finally:
            await magi.context.watcher.stop()


@asynccontextmanager
async def open_standalone(settings: Settings) -> AsyncIterator[Magi]:
    """The service with no server. It runs its own votes, and loads the model for the first."""
    async with open_magi(settings) as magi:
        loading, loaded = asyncio.Lock(), False

        async def load_once() -> None:
            nonlocal loaded
            async with loading:
                if not loaded:
                    await magi.start()
                    loaded = True

        async with magi.foreground.running_votes(load_once):
            yield magi


@asynccontextmanager
async def open_bot(settings: Settings) -> AsyncIterator["Bot"]:
    async with open_ledger(settings, serving=True) as ledger, Models(settings) as models:
        bot = Bot(settings, ledger, models)
        try:
            yield bot
        finally:
            await bot.scheduler.stop()
            await bot.magi.context.watcher.stop()


class Bot:
    """The service with its flows and jobs, ready for adapters to deliver events to."""

    def __init__(self, settings: Settings, ledger: Ledger, models: Models) -> None:
        self.settings, self.catalogue = settings, catalogue(settings)
        self.chats: dict[str, Chat] = {}
        self.unreached: dict[str, asyncio.Future[None]] = {}
        """By platform, until it first answers. Cancelling one leaves its jobs to the next start."""
        self.outage = Outage(lambda: storage_outage(self._publishing))
        self.ledger = PatientLedger(ledger.database, self.outage)
        self.queue = self._queue()
        self.scheduler = Scheduler(self.ledger, self.queue)
        self.magi = Magi(context := Context(settings, self.ledger, models, self.queue))
        self.metrics, self.models = context.metrics, models
        takeover = timedelta(seconds=settings.takeover_seconds) if settings.database_url else None
        self._publishing = Publishing(context, self.chats, settings.default_language, takeover)
        context.events.subscribers.append(partial(subscriber.on_event, self._publishing))
        context.link_to_card = partial(link_to_card, self._publishing)
        context.reaches = lambda platform: platform in self.chats

    async def dispatch(self, interaction: Interaction, event: Event) -> None:
        scope = interaction.place.scope
        self.metrics.events.labels(scope.platform).inc()
        caller = ChatCaller(
            scope=scope,
            person=interaction.actor,
            language=self.settings.language or interaction.language or Language.EN,
            idempotency_key=idempotency_key_of(interaction),
            interaction=interaction,
        )
        await dispatch(
            Request(self.magi, self.catalogue, self.chats[scope.platform], caller), event
        )

    def attach(self, adapter: Adapter) -> None:
        self.chats[adapter.platform] = adapter.chat

    async def start_jobs(self, retry_pauses: Sequence[float] = RETRY_PAUSES) -> None:
        """Run the attached platforms' jobs, those left by an earlier process included."""
        handlers = {name: self._handler(job, self.magi.context) for name, job in JOBS.items()}
        for name, job in subscriber.JOBS.items():
            handler = self._handler(job, self._publishing)
            handlers[name] = replace(handler, run=partial(self._once_reached, handler.run))
        embedded = self.models.shared.kind is ModelKind.EMBEDDED
        slots = FairSlots(1 if embedded else max(1, self.settings.max_calls // _CALLS_PER_VOTE))
        worker = Worker(self.ledger, handlers, slots, self.metrics, retry_pauses)
        platforms = [*self.chats, TERMINAL.platform]
        await self.queue.start(worker.work, platforms)
        self.scheduler.start(platforms)

    async def _once_reached(self, draw: Work, job: Job) -> None:
        if job.platform not in self.chats:
            log.warning("No card is drawn, since %s is not set up here", job.platform.title())
            return
        if reached := self.unreached.get(job.platform):
            await asyncio.shield(reached)
        await draw(job)

    def _handler(self, kind: JobKind[Owner], owner: Owner) -> Handler:
        return Handler(
            lambda job: kind.run(owner, job.subject),
            lambda job: give_up(self._publishing, partial(kind.give_up, owner), job.subject),
            kind.uses_model,
        )

    def _queue(self) -> Queue:
        if self.settings.database_url is None:
            return LocalQueue(self.ledger)
        from core.jobs.postgres import PostgresQueue  # needs the postgres extra

        model_kinds = {name for name, job in JOBS.items() if job.uses_model}
        return PostgresQueue(self.ledger, model_kinds, self.settings.takeover_seconds)
