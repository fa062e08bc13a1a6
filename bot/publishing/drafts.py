"""Showing an author what the model made of their draft."""

import asyncio

from bot.publishing.location import CardLocation, ChatCaller
from bot.publishing.publisher import Publishing, apologise, publisher_for
from bot.views.plans.draft import draft_card, thread_card
from bot.views.words import Words
from core.jobs.queue import JobKind
from core.ledger import drafts, working_notes
from core.ledger.database import Transaction
from core.service.events import DraftChanged

DRAW_DRAFT = "draw-draft"


async def on_change(app: Publishing, tx: Transaction, event: DraftChanged) -> None:
    """A draft that was asked for in a thread has a card there. Any other is shown in private."""
    draft, caller = event.draft, event.caller
    has_card = draft.mentioned and await working_notes.get(tx, CardLocation, draft.key)
    if isinstance(caller, ChatCaller) and (draft.mentioned or draft.awaits_model) and not has_card:
        await working_notes.put(tx, draft.key, caller.location(draft.language))
    if draft.mentioned or caller is None:
        await app.context.request(tx, DRAW_DRAFT, draft.key, draft.scope)


async def _draw(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        draft = await drafts.get(tx, key)
        location = await working_notes.get(tx, CardLocation, key)
    if draft is None or location is None:
        return
    words = Words(draft.language)
    async with publisher_for(app, key, location) as publisher:
        if draft.mentioned:
            result = None if draft.awaits_model else "result"
            await publisher.show(thread_card(draft, words), result)
        elif draft.is_open and not draft.awaits_model:
            card = await asyncio.to_thread(lambda: draft_card(draft, draft.check(), words))
            await publisher.tell_once("result", card)


async def _point_to_draft(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        draft = await drafts.get(tx, key)
    if draft:
        await apologise(app, key, thread_card(draft, Words(draft.language)))


JOBS = {DRAW_DRAFT: JobKind(_draw, give_up=_point_to_draft)}
