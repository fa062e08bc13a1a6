"""Asking the units why, from the card's button or from its thread."""

import re

from bot.chat.events import Submitted, Thread
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.discussion import decisions_in, plans_in, record_of
from bot.views.votes.forms import why_form
from core.council.citations import cited
from core.council.decision import State
from core.council.units import unit_named

routes = Routes()

_ASKS_WHY = re.compile(
    r"^(?:(?:but|and|so|ok|wait|please|melchior|balthasar|casper)[\W\d]+){0,3}"
    r"(?:why|how come|explain)\b"
    r"|^(?:melchior|balthasar|casper)(?:-\d)? ?[,:，：、]"
    r"|为什么|为何|為什麼|なぜ|何故|どうして(?!も)",
    re.IGNORECASE,
)
_PROPOSES = re.compile(r"\bwhy (?:not|don['’]?t we)\b|为什么不|为何不|為什麼不", re.IGNORECASE)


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


async def decision_asked_about(request: Request, thread: Thread, text: str) -> int | None:
    """Under a verdict, every mention asks about it. Elsewhere, only a "why" does.

    A "why" is about the thread's latest card or, where there is none, the number that it names.
    """
    if not _ASKS_WHY.search(text):
        return record_of(thread.messages[0], "vote.record") if thread.messages else None
    decisions, plans = decisions_in(thread), plans_in(thread)
    if not (decisions or plans or _PROPOSES.search(text)):
        decisions, plans = (numbers[:1] for numbers in cited(text))
    if decisions:
        return decisions[-1]
    review = (await request.magi.plans.find(request.caller, plans[-1])).review if plans else None
    return review.seq if review else None


async def ask_in_thread(request: Request, thread: Thread, seq: int, text: str) -> None:
    decision = await request.magi.why.ask(request.caller, seq, text, unit_named(text))
    if not (decisions_in(thread) or plans_in(thread)):
        await request.tell("why.asked", number=decision.number)
