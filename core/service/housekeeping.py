"""Clearing out the ledger, at the start and every hour."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from core.ledger import retention
from core.ledger.database import Ledger
from core.records import now
from core.service.context import Receipt
from core.service.programs.repeats import FirstAnswer
from core.service.programs.sessions import Session, SignInLink
from core.service.stash import Stashed

log = logging.getLogger(__name__)

_INTERVAL = timedelta(hours=1)
_STASH_DAYS = 7
_COUNTER_DAYS = 2


async def tidy(ledger: Ledger, retention_days: int, at: datetime) -> None:
    stash_days = min(_STASH_DAYS, retention_days or _STASH_DAYS)
    for note in (Stashed, Receipt, FirstAnswer, SignInLink, Session):
        await retention.sweep_notes(ledger, at - timedelta(stash_days), note)
    await retention.sweep_counters(ledger, at - timedelta(_COUNTER_DAYS))
    if retention_days:
        deleted = await retention.expire(ledger, at - timedelta(retention_days))
        for table, count in deleted.items():
            log.info("Retention deleted %s: %d", table, count)


@asynccontextmanager
async def housekeeping(ledger: Ledger, retention_days: int) -> AsyncIterator[None]:
    async def keep_tidy() -> None:
        while True:
            try:
                await tidy(ledger, retention_days, now())
            except Exception:
                log.exception("Could not clear out the ledger")
            await asyncio.sleep(_INTERVAL.total_seconds())

    task = asyncio.create_task(keep_tidy())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
