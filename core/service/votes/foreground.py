"""Votes that the `magi` command runs itself. No server resumes them, so they are closed here."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import ClassVar

import psutil

from core.council.decision import Decision
from core.ledger import decisions, working_notes
from core.ledger.database import Transaction
from core.ledger.jobs import Job
from core.ledger.working_notes import WorkingNote
from core.records import TERMINAL, now
from core.service.context import UseCases
from core.service.events import DecisionChanged, Event, VoteStarted
from core.service.votes.vote_run import abandon, deliberate
from core.service.votes.why import explain

log = logging.getLogger(__name__)

_INTERRUPTED = "note.interrupted"
_LONGEST_VOTE = timedelta(hours=6)


class _Process(WorkingNote):
    """The process that runs a vote."""

    kind: ClassVar[str] = "process"

    host: str
    pid: int

    @property
    def has_ended(self) -> bool:
        return self.host == socket.gethostname() and not psutil.pid_exists(self.pid)


class ForegroundQueue:
    """Stores no job, only which process has taken the work on."""

    async def request(self, tx: Transaction, job: Job) -> None:
        process = _Process(host=socket.gethostname(), pid=psutil.Process().pid)
        await working_notes.put(tx, job.subject, process)


class Foreground(UseCases):
    async def run(self, key: str, show: Callable[[Decision], None]) -> Decision | None:
        """Return the closed decision, or None if it has been cleared from the ledger."""

        async def show_once_stored(tx: Transaction, event: Event) -> None:
            if isinstance(event, DecisionChanged):
                tx.after_commit.append(partial(show, event.decision))

        self.events.subscribers.append(show_once_stored)
        try:
            return await deliberate(self.context, key)
        except (asyncio.CancelledError, KeyboardInterrupt):
            self.events.subscribers.remove(show_once_stored)  # the terminal may be gone
            await abandon(self.context, key, _INTERRUPTED)
            raise

    async def explain(self, key: str) -> Decision | None:
        return await explain(self.context, key)

    @asynccontextmanager
    async def running_votes(self, prepare: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        """Run each vote that starts inside, once `prepare` has returned. Leaving closes them."""
        running: dict[str, asyncio.Task[None]] = {}

        async def run(key: str) -> None:
            try:
                await prepare()
                await deliberate(self.context, key)
            except Exception:
                log.exception("A vote could not be run")
                await abandon(self.context, key)
            del running[key]

        def spawn(key: str) -> None:
            running[key] = asyncio.create_task(run(key))

        async def run_once_stored(tx: Transaction, event: Event) -> None:
            if isinstance(event, VoteStarted):
                tx.after_commit.append(partial(spawn, event.decision.key))

        self.events.subscribers.append(run_once_stored)
        try:
            yield
        finally:
            self.events.subscribers.remove(run_once_stored)
            for key, task in list(running.items()):
                task.cancel()
                await asyncio.wait([task])
                await abandon(self.context, key, _INTERRUPTED)

    async def close_orphans(self) -> None:
        """Close the votes whose process was killed before it could do so."""
        async with self.ledger.read() as tx:
            left = [
                (decision, await working_notes.get(tx, _Process, decision.key))
                for decision in await decisions.unfinished_without_job(tx, TERMINAL)
            ]
        for decision, process in left:
            if not process or process.has_ended or now() - decision.created_at > _LONGEST_VOTE:
                await abandon(self.context, decision.key, _INTERRUPTED)
