"""Asking the units why, from the card's button or from its thread."""

from bot.chat.events import Submitted
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.votes.forms import why_form
from core.council.decision import State
from core.council.units import unit_named

routes = Routes()


@routes.click("vote.why")
async def open_question(request: Request, seq: int) -> None:
    decision = await request.magi.votes.find(request.caller, seq, State.DECIDED)
    await request.interaction.open(why_form(decision, request.words))


@routes.submit("vote.why")
async def ask_by_form(request: Request, submitted: Submitted, seq: int) -> None:
    decision = await request.magi.votes.find(request.caller, seq, State.DECIDED)
    async with form_errors(request, why_form(decision, request.words), submitted, "question"):
        text, unit = submitted.values["question"], unit_named(submitted.values["unit"])
        await request.magi.why.ask(request.caller, seq, text, unit)
        await request.tell("why.asked", number=decision.number)


async def ask_in_thread(request: Request, seq: int, text: str) -> None:
    await request.magi.why.ask(request.caller, seq, text, unit_named(text))
