"""Recording what the team did, and answering the later question of how it turned out."""

from bot.chat.events import Submitted
from bot.chat.forms import Form
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.votes import outcomes as views
from core.council.decision import Decision, State
from core.council.team_notes import TurnedOut
from core.locales import Refusal, phrase
from core.service.votes.outcomes import day_in

routes = Routes()

_TURNED_OUT = {each.value: each for each in TurnedOut}


@routes.click("vote.record")
async def open_record(request: Request, seq: int) -> None:
    await request.magi.access.require_member(request.caller)
    decision = await request.magi.votes.find(request.caller, seq, State.DECIDED)
    await request.interaction.open(_form(request, decision))


@routes.submit("vote.record")
async def record(request: Request, submitted: Submitted, seq: int) -> None:
    magi, values = request.magi, submitted.values
    decision = await magi.votes.find(request.caller, seq, State.DECIDED)
    form, taken = _form(request, decision), values["went_ahead"]
    async with form_errors(request, form, submitted, form.fields[-1].name):
        day = day_in(values.get("look_back", "") if magi.outcomes.offered else "")
        async with form_errors(request, form, submitted, "why"):
            decision = await magi.votes.record(
                request.caller,
                seq,
                taken != views.HELD_BACK,
                values["why"],
                values["outcome"],
                option=int(taken) if taken.isdecimal() else None,
                turned_out=_TURNED_OUT.get(values.get("turned_out", "")),
                look_back=day,
            )
            will_ask = await magi.outcomes.will_ask(decision)
            await request.interaction.tell(
                views.recorded_notice(decision, request.words, will_ask=will_ask)
            )


@routes.direct_click("outcome.answer")
async def answer(request: Request, workspace: str, seq: int, word: str) -> None:
    if (turned_out := _TURNED_OUT.get(word)) is None:
        raise Refusal(phrase("bot.unknown_action"))
    decision = await request.magi.outcomes.answer(request.caller, workspace, seq, turned_out)
    noted = request.words("outcome.noted", outcome=turned_out.in_words)
    await request.interaction.replace(views.answered_card(decision, noted))


@routes.direct_click("outcome.later")
async def ask_later(request: Request, workspace: str, seq: int) -> None:
    decision = await request.magi.outcomes.ask_later(request.caller, workspace, seq)
    if await request.magi.outcomes.will_ask(decision):
        later = request.words("outcome.will_ask", day=str(decision.look_back))
        await request.interaction.replace(views.answered_card(decision, later))
    else:
        await request.interaction.tell(views.switched_card(decision, request.words, on=False))


@routes.direct_click("outcome.switch")
async def switch(request: Request, workspace: str, seq: int, on: int) -> None:
    decision = await request.magi.outcomes.switch(request.caller, workspace, seq, on=bool(on))
    await request.interaction.tell(views.switched_card(decision, request.words, on=bool(on)))


def _form(request: Request, decision: Decision) -> Form:
    return views.record_form(decision, request.words, look_back=request.magi.outcomes.offered)
