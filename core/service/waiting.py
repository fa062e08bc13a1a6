"""Waiting for the ledger to change. One task reads for all waiters, who hold no connection.

It reads at once after an event in this process, and every second for what other processes do.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from core.ledger import working_notes
from core.ledger.database import STORAGE_ERRORS, Ledger, Transaction
from core.locales import phrase
from core.records import now
from core.service.caller import Caller
from core.service.errors import Unauthenticated
from core.service.events import DecisionChanged, Event, PlanChanged

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
ReadMany = Callable[[Transaction, Collection[K]], Awaitable[Mapping[K, V]]]


@dataclass(eq=False)
class _Waiter:
    read: ReadMany[Any, Any]
    key: Hashable
    is_ready: Callable[[Any], bool]
    credential: tuple[str, str] | None
    woken_by: set[Hashable]
    result: asyncio.Future[Any]
    due: bool = True


class Watcher:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._waiters: set[_Waiter] = set()
        self._news = asyncio.Event()
        self._polling: asyncio.Task[None] | None = None
        self.stopped = False

    @property
    def waiting(self) -> int:
        return len(self._waiters)

    async def until(
        self,
        caller: Caller,
        read: ReadMany[K, V],
        key: K,
        is_ready: Callable[[V], bool],
        seconds: float | None,
        woken_by: Hashable = None,
    ) -> V | None:
        """What `read` gives for the key, once it is ready. None if time is up or it is gone.

        Events wake it by their record's key, or by their scope if that is given as `woken_by`.
        Raises Unauthenticated when the caller's credential is revoked.
        """
        if self.stopped:
            return None
        if caller.expires_at:
            left = (caller.expires_at - now()).total_seconds()
            seconds = left if seconds is None else min(seconds, left)
        result: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        subjects = {woken_by or key, *(caller.credential or ())}
        waiter = _Waiter(read, key, is_ready, caller.credential, subjects, result)
        self._waiters.add(waiter)
        self._news.set()
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            return await asyncio.wait_for(result, seconds)
        except TimeoutError:
            return None
        finally:
            self._waiters.remove(waiter)

    async def on_event(self, tx: Transaction, event: Event) -> None:
        if isinstance(event, DecisionChanged):
            tx.after_commit.append(partial(self.wake, event.decision.key, event.decision.scope))
        elif isinstance(event, PlanChanged):
            tx.after_commit.append(partial(self.wake, event.plan.key))

    def wake(self, *subjects: Hashable) -> None:
        changed = set(subjects)
        for waiter in self._waiters:
            if not waiter.woken_by.isdisjoint(changed):
                waiter.due = True
                self._news.set()

    async def stop(self) -> None:
        """End every wait, and any later one at once."""
        self.stopped = True
        for waiter in self._waiters:
            if not waiter.result.done():
                waiter.result.set_result(None)
        self._news.set()
        if self._polling:
            await asyncio.wait([self._polling], timeout=POLL_SECONDS)
            self._polling.cancel()

    async def _poll(self) -> None:
        clock = asyncio.get_running_loop().time
        next_round = clock() + POLL_SECONDS
        while self._waiters and not self.stopped:
            self._news.clear()
            if all_due := clock() >= next_round:
                next_round = clock() + POLL_SECONDS
            if due := [each for each in self._waiters if each.due or all_due]:
                try:
                    await self._look(due)
                except STORAGE_ERRORS as error:
                    log.warning("The ledger cannot be read (%s); waits go on", type(error).__name__)
                except Exception:
                    log.exception("Could not read what is waited for")
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_round):
                    await self._news.wait()

    async def _look(self, due: list[_Waiter]) -> None:
        keys: dict[ReadMany[Any, Any], set[Hashable]] = defaultdict(set)
        for waiter in due:
            waiter.due = False
            keys[waiter.read].add(waiter.key)
        async with self._ledger.read() as tx:
            found = {read: await read(tx, its_keys) for read, its_keys in keys.items()}
            valid = await working_notes.existing(tx, {w.credential for w in due if w.credential})
        for waiter in (each for each in due if not each.result.done()):
            value = found[waiter.read].get(waiter.key)
            if waiter.credential and waiter.credential not in valid:
                waiter.result.set_exception(Unauthenticated(phrase("token.refused")))
            elif value is None or waiter.is_ready(value):
                waiter.result.set_result(value)
