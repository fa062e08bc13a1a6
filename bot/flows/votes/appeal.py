"""Voting again on new facts."""

from bot.chat.events import Submitted
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.votes.forms import appeal_form
from core.council.decision import State
from core.council.units import Tier

routes = Routes()


@routes.click("vote.appeal")
async def open_appeal(request: Request, seq: int) -> None:
    earlier = await request.magi.votes.find(request.caller, seq, State.DECIDED)
    await request.interaction.open(appeal_form(earlier, request.words))


@routes.submit("vote.appeal")
async def appeal(request: Request, submitted: Submitted, seq: int) -> None:
    votes, values = request.magi.votes, submitted.values
    earlier = await votes.find(request.caller, seq, State.DECIDED)
    async with form_errors(request, appeal_form(earlier, request.words), submitted, "change"):
        critical = values.get("tier") == Tier.CRITICAL
        await votes.appeal(request.caller, seq, values["change"], critical=critical)
