"""Asking the team: starting a poll, voting in it, and closing it."""

from dataclasses import replace

from bot.chat.cards import Action
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked, Submitted
from bot.chat.forms import Form
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.asking import ASK_OPTIONS, ask_or_open_form, ask_with_form
from bot.views.votes.forms import ask_form
from bot.views.votes.poll_forms import ANONYMOUS, NAMED, ask_team_form, poll_form, reason_form
from bot.views.votes.polls import vote_receipt
from core.council.polls import PollTerms

routes = Routes()

_OPTIONS = (
    ASK_OPTIONS[0],
    Option("until", "poll.until_option", max_length=40),
    Option("anonymous", "poll.anonymous_option", "switch"),
    *ASK_OPTIONS[1:],
)


@routes.command(Command("magi", "poll", "poll.command", _OPTIONS))
async def poll(request: Request, invoked: Invoked) -> None:
    values = {**invoked.options, "poll": ANONYMOUS if "anonymous" in invoked.options else NAMED}
    form = _form(request, Action.of("poll.ask", int("terminal" in values)))
    await ask_or_open_form(request, replace(invoked, options=values), form)


@routes.submit("poll.ask")
async def poll_by_form(request: Request, submitted: Submitted, terminal: int) -> None:
    await ask_with_form(request, submitted, _form(request, submitted.action), bool(terminal))


@routes.click("poll.open")
async def offer_terms(request: Request, seq: int) -> None:
    decision = await request.magi.polls.verdict_to_poll(request.caller, seq)
    await request.interaction.open(ask_team_form(decision, request.words))


@routes.submit("poll.open")
async def ask_the_team(request: Request, submitted: Submitted, seq: int) -> None:
    decision, values = await request.magi.votes.find(request.caller, seq), submitted.values
    async with form_errors(request, ask_team_form(decision, request.words), submitted, "until"):
        terms = PollTerms.typed(values["until"], anonymous=values["poll"] == ANONYMOUS)
        await request.magi.polls.open(request.caller, seq, terms)
        await request.tell("poll.is_open", number=decision.number)


@routes.click("poll.vote")
async def vote(request: Request, seq: int, index: int) -> None:
    decision, cast = await request.magi.polls.vote(request.caller, seq, index)
    await request.interaction.tell(vote_receipt(decision, cast))


@routes.click("poll.reason")
async def open_reason(request: Request, seq: int) -> None:
    decision, cast = await request.magi.polls.own_vote(request.caller, seq)
    await request.interaction.open(reason_form(decision, cast, request.words))


@routes.submit("poll.reason")
async def give_reason(request: Request, submitted: Submitted, seq: int) -> None:
    reason = submitted.values["reason"]
    decision, cast = await request.magi.polls.give_reason(request.caller, seq, reason)
    await request.interaction.tell(vote_receipt(decision, cast))


@routes.click("poll.close")
async def close(request: Request, seq: int) -> None:
    await request.magi.polls.close(request.caller, seq)


def _form(request: Request, action: Action) -> Form:
    return poll_form(ask_form(request.words, action), request.words)
