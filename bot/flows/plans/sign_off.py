"""Approving a plan, or asking for changes."""

from bot.chat.cards import Action
from bot.chat.events import Submitted
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.forms import objection_form

routes = Routes()


@routes.click("plan.approve")
async def approve(request: Request, seq: int, revision: int) -> None:
    plan = await request.magi.sign_offs.approve(request.caller, seq, revision)
    await request.tell("method.you_approved", plan=plan.number, number=revision)


@routes.click("plan.lift")
async def lift(request: Request, seq: int, revision: int) -> None:
    plan = await request.magi.sign_offs.lift(request.caller, seq, revision)
    await request.tell("review.you_lifted", plan=plan.number)


@routes.click("plan.object")
async def open_objection(request: Request, seq: int, revision: int) -> None:
    await request.magi.sign_offs.require_objector(request.caller, seq, revision)
    await request.interaction.open(
        objection_form(Action.of("plan.object", seq, revision), request.words)
    )


@routes.submit("plan.object")
async def request_changes(request: Request, submitted: Submitted, seq: int, revision: int) -> None:
    async with form_errors(
        request, objection_form(submitted.action, request.words), submitted, "reason"
    ):
        reason = submitted.values["reason"]
        plan = await request.magi.sign_offs.object(request.caller, seq, revision, reason)
        await request.tell("method.you_objected", plan=plan.number, number=revision)
