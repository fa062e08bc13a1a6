"""The only writer of a vote's card and thread."""

import asyncio

from bot.publishing import polls
from bot.publishing.location import CardLocation, ChatCaller, adopt_clicked, location_for
from bot.publishing.publisher import (
    CardPublisher,
    Publishing,
    publisher_for,
    send_unfinished,
)
from bot.views.votes.board_picture import board_picture
from bot.views.votes.card import decision_card
from bot.views.votes.opinions import opinion_reply
from bot.views.votes.why import why_card
from bot.views.words import Words, excerpt
from core.council.decision import Decision, State
from core.jobs.queue import JobKind
from core.ledger import decisions, working_notes
from core.ledger.database import Transaction
from core.logs import log_as
from core.service.events import (
    DecisionChanged,
    VoteStarted,
)

DRAW_DECISION = "draw-decision"
DRAW_PLAN = "draw-plan"

RESULT = "result"
ADOPTED = "adopted"
"""Marks a card that another ledger posted, whose thread is complete."""


async def on_change(app: Publishing, tx: Transaction, event: DecisionChanged) -> None:
    decision, caller = event.decision, event.caller
    if caller and not decision.plan:
        if isinstance(event, VoteStarted):
            await working_notes.put(tx, decision.key, location_for(caller, decision.language))
        elif isinstance(caller, ChatCaller):
            done = steps_taken(decision)
            await adopt_clicked(tx, caller, decision.key, *done)
            unplaced = await working_notes.get(tx, CardLocation, decision.key) is None
            unanswered = not all(each.explanations for each in decision.why_questions)
            if unplaced and unanswered:  # the answer needs a card to go under
                location = caller.location(decision.language).but(done=frozenset(done) - {RESULT})
                await working_notes.put(tx, decision.key, location)
    await redraw(app, tx, decision)


def steps_taken(decision: Decision) -> tuple[str, ...]:
    """What another ledger has already posted of an imported decision."""
    told = (
        _why_step(decision, i) for i, each in enumerate(decision.why_questions) if each.explanations
    )
    return (RESULT, ADOPTED, *told, *polls.steps_taken(decision))


async def redraw(app: Publishing, tx: Transaction, decision: Decision) -> None:
    """A plan's review has no card of its own: it is part of the plan's."""
    if decision.plan:
        await app.context.request(tx, DRAW_PLAN, decision.plan.key, decision.scope)
    else:
        await app.context.request(tx, DRAW_DECISION, decision.key, decision.scope)


async def post_reasons(publisher: CardPublisher, decision: Decision, title: str, step: str) -> None:
    for opinion in decision.opinions:
        reply = opinion_reply(decision, opinion)
        await publisher.reply(f"{step}-{opinion.unit.slug}", reply.card, title)
        for file in reply.files:
            await publisher.attach(f"{step}-{file.name}", file, title)


async def _draw(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        decision = await decisions.get(tx, key)
        location = await working_notes.get(tx, CardLocation, key)
    if decision is None or location is None:
        return
    log_as(decision, decision.number)
    async with publisher_for(app, key, location) as publisher:
        shown = await publisher.show(decision_card(decision), RESULT if decision.finished else None)
        title = excerpt(f"{decision.number} {decision.question}", 90)
        if shown:
            await polls.post_poll(publisher, decision, title)
        if decision.state is not State.DECIDED:
            return
        if shown and decision.terminal and location.done.isdisjoint((ADOPTED, "board")):
            await publisher.attach("board", await asyncio.to_thread(board_picture, decision))
        if shown and not decision.terminal and ADOPTED not in location.done:
            await post_reasons(publisher, decision, title, "reasons")
        await post_answers(publisher, decision, title)


async def post_answers(publisher: CardPublisher, decision: Decision, title: str) -> None:
    for index, question in enumerate(decision.why_questions):
        if question.explanations:
            card = why_card(decision, question.text, question.explanations)
            await publisher.answer(_why_step(decision, index), card, title, question.by)


def _why_step(decision: Decision, index: int) -> str:
    """The reviews of one plan share a thread."""
    return f"why-{decision.key}-{index}" if decision.plan else f"why-{index}"


async def _send_privately(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        decision = await decisions.get(tx, key)
    if decision and decision.finished:  # an open one is drawn again when it closes
        sorry = Words(decision.language)("vote.could_not_finish", number=decision.number)
        await send_unfinished(app, key, decision_card(decision), sorry, "apology")


JOBS = {DRAW_DECISION: JobKind(_draw, give_up=_send_privately)}
