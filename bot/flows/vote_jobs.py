"""The two jobs of a vote: one asks the council, the other is the only writer of the card."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from bot.chat.text import line
from bot.flows.courier import Courier, Delivery, apologise, courier_for
from bot.flows.routes import JobRoute, Routes
from bot.flows.services import Services
from bot.flows.spending import charge_tokens
from bot.views.votes.board_picture import board_picture
from bot.views.votes.card import decision_card
from bot.views.votes.opinions import opinion_reply
from bot.views.words import Words, brief
from core.council.decision import Decision, State
from core.council.deliberation import deliberate
from core.ledger import decisions, working_notes
from core.ledger.database import Transaction
from core.locales import phrase
from core.logs import log_as
from core.records import now

log = logging.getLogger(__name__)

DELIBERATE = "deliberate"
DRAW_DECISION = "draw-decision"
DRAW_PLAN = "draw-plan"

RESULT = "result"
ADOPTED = "adopted"
"""Marks a card that another ledger posted, whose thread is complete."""


async def redraw(app: Services, tx: Transaction, decision: Decision) -> None:
    """A plan's review has no card of its own: it is part of the plan's."""
    if decision.plan:
        await app.request(tx, DRAW_PLAN, decision.plan.key, decision.scope)
    else:
        await app.request(tx, DRAW_DECISION, decision.key, decision.scope)


async def post_reasons(courier: Courier, decision: Decision, title: str, step: str) -> None:
    for opinion in decision.opinions:
        reply = opinion_reply(decision, opinion)
        await courier.reply(f"{step}-{opinion.unit.slug}", reply.card, title)
        for file in reply.files:
            await courier.attach(f"{step}-{file.name}", file, title)


async def _deliberate(app: Services, key: str) -> None:
    if decision := await deliberate(app.council, key, partial(_changed, app)):
        log.info("%s in %d ms", decision.verdict or decision.state, decision.elapsed_ms)
        for opinion in decision.opinions:
            if opinion.error:
                log.warning("%s failed: %s", opinion.unit, opinion.error.code)
        if decision.clerk_result and decision.clerk_result.error:
            log.warning("The clerk failed: %s", decision.clerk_result.error.code)


async def _changed(app: Services, tx: Transaction, decision: Decision) -> None:
    await redraw(app, tx, decision)
    if decision.closed:
        await charge_tokens(app, tx, decision.tokens)
        tx.after_commit.append(partial(app.metrics.count_decision, decision))


async def _abandon(app: Services, key: str) -> None:
    async with app.ledger.write() as tx:
        if (decision := await decisions.get(tx, key)) and not decision.closed:
            cause = phrase("note.gave_up")
            await _changed(
                app, tx, await decisions.change(tx, key, lambda d: d.abandoned(cause, now()))
            )


async def _draw(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        decision = await decisions.get(tx, key)
        delivery = await working_notes.get(tx, Delivery, key)
    if decision is None or delivery is None:
        return
    log_as(decision, decision.number)
    async with courier_for(app, key, delivery) as courier:
        shown = await courier.show(decision_card(decision), RESULT if decision.closed else None)
        if not shown or decision.state is not State.DECIDED or ADOPTED in delivery.done:
            return
        if not decision.terminal:
            title = brief(f"{decision.number} {decision.question}", 90)
            await post_reasons(courier, decision, title, "reasons")
        elif "board" not in delivery.done:
            await courier.attach("board", await asyncio.to_thread(board_picture, decision))


async def _send_privately(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        decision = await decisions.get(tx, key)
    if decision and decision.closed:  # an open one is drawn again when it closes
        card = decision_card(decision)
        sorry = Words(decision.language)("vote.could_not_finish", number=decision.number)
        await apologise(app, key, replace(card, body=(*card.body, line(sorry))), once="apology")


routes = Routes(
    jobs={
        DELIBERATE: JobRoute(_deliberate, give_up=_abandon, uses_model=True),
        DRAW_DECISION: JobRoute(_draw, give_up=_send_privately),
    }
)
