"""What people see of their accepted work while the ledger takes no writes."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.chat.text import Strong, line
from bot.publishing.location import CardLocation
from bot.publishing.publisher import CardPublisher, Publishing
from bot.publishing.votes import redraw
from bot.views.plans.card import plan_card
from bot.views.votes.card import decision_card
from bot.views.words import Words
from core.council.decision import Decision
from core.ledger import decisions, drafts, jobs, plans, working_notes
from core.ledger.database import STORAGE_ERRORS, Transaction
from core.locales import phrase
from core.service.plans.posted import state_of

log = logging.getLogger(__name__)

_ON_HOLD = phrase("hold.waiting")


@asynccontextmanager
async def storage_outage(app: Publishing) -> AsyncIterator[None]:
    """Tell everyone who waits, and afterwards give each card back to its job.

    This is the one time that a card has another writer: its job cannot even be asked to run.
    """
    try:
        async with app.context.ledger.read() as tx:
            held = await _unfinished(app, tx)
    except STORAGE_ERRORS:
        log.warning("The ledger cannot be read either, so nobody can be told")
        held = {}
    await asyncio.gather(*(_tell(app, key, vote) for key, vote in held.items()))
    yield

    async def redraw_all(tx: Transaction) -> None:
        for vote in filter(None, held.values()):
            await redraw(app, tx, vote)

    await app.context.ledger.insist(redraw_all)
    log.info("The ledger takes writes again")


async def _unfinished(app: Publishing, tx: Transaction) -> dict[str, Decision | None]:
    """The key of each card that has work to come, with its vote if that is open."""
    held: dict[str, Decision | None] = {}
    for job in await jobs.unfinished(tx, list(app.chats)):
        decision = await decisions.get(tx, job.subject)
        if decision and not decision.closed:
            held[decision.plan.key if decision.plan else decision.key] = decision
        else:
            held.setdefault(job.subject, None)
    return held


async def _tell(app: Publishing, key: str, vote: Decision | None) -> None:
    try:
        async with app.context.ledger.read() as tx:
            location = await working_notes.get(tx, CardLocation, key)
            plan, draft = await plans.get(tx, key), await drafts.get(tx, key)
            card = plan_card(*await state_of(tx, plan)) if plan else vote and decision_card(vote)
        awaits_model = vote or (draft and draft.awaits_model)
        if location is None or (location.posted and not awaits_model):
            return
        words = Words(location.language)
        await app.chats[location.place.scope.platform].tell(location.reply, words.notice(_ON_HOLD))
        if card and location.posted:
            held = replace(card, body=(*card.body, line(Strong(words.of(_ON_HOLD)))), blocks=())
            await CardPublisher(app, key, location, stored=location).show(held)
    except Exception:
        log.exception("Could not say that %s is on hold", key)
