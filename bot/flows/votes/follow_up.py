"""The buttons on a vote's card."""

from dataclasses import replace

from bot.chat.cards import Button
from bot.chat.events import Submitted
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.votes.card import decision_card
from bot.views.votes.details import details, full_texts
from bot.views.votes.forms import reword_form
from core.council.decision import Decision, State

routes = Routes()


@routes.click("vote.details")
async def show_details(request: Request, seq: int) -> None:
    await tell_details(request, await request.magi.votes.find(request.caller, seq))


async def tell_details(
    request: Request, decision: Decision, buttons: tuple[Button, ...] = ()
) -> None:
    first, *rest = details(decision)
    for card in (replace(first, buttons=buttons), *rest):
        await request.interaction.tell(card)
    if file := full_texts(decision):
        await request.send(file, "vote.full_texts", number=decision.number)


@routes.click("vote.refresh")
async def refresh(request: Request, seq: int) -> None:
    """Redraws the clicked message, which after a crash may be a copy that no job knows of."""
    await request.interaction.replace(
        decision_card(await request.magi.votes.shown(request.caller, seq))
    )
    await request.magi.votes.refresh(request.caller, seq)


@routes.click("vote.retry")
async def retry(request: Request, seq: int) -> None:
    await request.magi.votes.retry(request.caller, seq)


@routes.click("vote.anyway")
async def vote_anyway(request: Request, seq: int) -> None:
    await request.magi.votes.insist(request.caller, seq)


@routes.click("vote.option")
async def vote_on_suggestion(request: Request, seq: int, index: int) -> None:
    await request.magi.votes.take_suggestion(request.caller, seq, index)


@routes.click("vote.choose")
async def confirm_options(request: Request, seq: int) -> None:
    await request.magi.votes.choose(request.caller, seq)


@routes.click("vote.reword")
async def open_rewording(request: Request, seq: int) -> None:
    earlier = await request.magi.votes.find(request.caller, seq, State.UNVOTABLE)
    form = reword_form(earlier, request.words)
    await request.interaction.open(form.filled({"question": earlier.question}))


@routes.submit("vote.reword")
async def reword(request: Request, submitted: Submitted, seq: int) -> None:
    earlier = await request.magi.votes.find(request.caller, seq, State.UNVOTABLE)
    async with form_errors(request, reword_form(earlier, request.words), submitted, "question"):
        await request.magi.votes.reword(request.caller, seq, submitted.values["question"])
