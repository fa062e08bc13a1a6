"""Approving a plan, asking for changes, and ending such an objection."""

from bot.chat.cards import Action
from bot.chat.events import Submitted
from bot.chat.forms import Form
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.forms import note_form, objection_form, overrule_form
from core.method.review import PostedPlan

routes = Routes()


@routes.click("plan.approve")
async def approve(request: Request, seq: int, revision: int) -> None:
    await _confirm(request, await request.magi.sign_offs.approve(request.caller, seq, revision))


@routes.click("plan.note")
async def open_note(request: Request, seq: int, revision: int) -> None:
    await request.magi.sign_offs.require_approver(request.caller, seq, revision)
    await request.interaction.open(note_form(Action.of("plan.note", seq, revision), request.words))


@routes.submit("plan.note")
async def approve_with_note(
    request: Request, submitted: Submitted, seq: int, revision: int
) -> None:
    async with form_errors(request, note_form(submitted.action, request.words), submitted, "note"):
        note = submitted.values["note"]
        plan = await request.magi.sign_offs.approve(request.caller, seq, revision, note)
        await _confirm(request, plan)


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


@routes.click("plan.overrule")
async def open_overrule(request: Request, seq: int, revision: int) -> None:
    await request.interaction.open(await _overrule_form(request, seq, revision))


@routes.submit("plan.overrule")
async def overrule(request: Request, submitted: Submitted, seq: int, revision: int) -> None:
    index, reason = int(submitted.values["objection"]), submitted.values["reason"]
    form = await _overrule_form(request, seq, revision)
    async with form_errors(request, form, submitted, "reason"):
        plan = await request.magi.sign_offs.overrule(request.caller, seq, revision, index, reason)
        await request.tell("review.you_overruled", plan=plan.number)


async def _overrule_form(request: Request, seq: int, revision: int) -> Form:
    plan = await request.magi.sign_offs.require_overruler(request.caller, seq, revision)
    names = await request.chat.names([each.person for each in plan.objections])
    return overrule_form(Action.of("plan.overrule", seq, revision), plan, names, request.words)


async def _confirm(request: Request, plan: PostedPlan) -> None:
    counts = plan.rules.counts(request.caller.person)
    code = "method.you_approved" if counts else "review.you_approved_uncounted"
    await request.tell(code, plan=plan.number, number=plan.revision)
