"""Asking a decision's recorder, once and in private, how it turned out."""

import logging

from bot.chat.ports import Undeliverable
from bot.publishing.publisher import Publishing, link_to_card
from bot.views.votes.outcomes import look_back_card
from core.jobs.queue import JobKind
from core.ledger import decisions
from core.service.votes.outcomes import LOOK_BACK, Outcomes

log = logging.getLogger(__name__)


async def _ask(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        decision = await decisions.get(tx, key)
    if decision is None or decision.look_back is None:
        return
    outcomes = Outcomes(app.context)
    if await outcomes.will_ask(decision):
        card = look_back_card(decision, await link_to_card(app, key))
        try:
            await app.chats[decision.platform].notify(decision.team_notes[-1].by, card)
        except Undeliverable as error:
            log.info("Nobody is asked how %s turned out: %s", decision.number, error.reason.code)
    await outcomes.mark_asked(decision)


async def _let_go(app: Publishing, key: str) -> None:
    """Nobody waits for the question, and the card's form takes the outcome too."""


JOBS = {LOOK_BACK: JobKind(_ask, give_up=_let_go)}
