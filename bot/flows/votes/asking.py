"""Putting a question to the council."""

from collections.abc import Mapping

from bot.chat.cards import Action
from bot.chat.commands import Command, Option, number_in
from bot.chat.events import Invoked, Submitted
from bot.chat.forms import Form, fits_field
from bot.flows import history
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.votes.forms import ask_form
from bot.views.votes.poll_forms import ANONYMOUS, NAMED
from core.council.choices import MOST_OPTIONS
from core.council.new_decisions import LABEL_LIMIT, QUESTION_LIMIT, Asked
from core.council.polls import PollTerms
from core.council.units import Tier
from core.locales import Refusal, phrase
from core.service.votes.material import Material

routes = Routes()

ASK_OPTIONS = (
    Option("question", "command.question", positional=True, max_length=QUESTION_LIMIT),
    Option("tier", "command.tier", "choice", choices=(Tier.CRITICAL, Tier.NORMAL)),
    Option("context", "command.context"),
    Option("label", "command.label", max_length=LABEL_LIMIT),
    Option("terminal", "command.terminal", "switch"),
    Option("option", "choice.option", repeats=MOST_OPTIONS),
    Option("file", "evidence.file_option", "file"),
)
_DISPLAY = Option(
    "mode",
    "command.display_mode",
    "choice",
    positional=True,
    required=True,
    choices=("detail", "terminal"),
)


@routes.command(Command("magi", "ask", "command.ask", ASK_OPTIONS, typed_only=True))
@routes.command(Command("magi", "", "command.magi", ASK_OPTIONS))
async def ask(request: Request, invoked: Invoked) -> None:
    question = invoked.options.get("question", "").strip()
    number = None if question.isdecimal() else number_in(question)
    if number is not None and len(invoked.options) == 1 and not invoked.uploads:
        await history.show(request, number)
        return
    action = Action.of("vote.ask", int("terminal" in invoked.options))
    await ask_or_open_form(request, invoked, ask_form(request.words, action))


async def ask_or_open_form(request: Request, invoked: Invoked, form: Form) -> None:
    terminal = "terminal" in invoked.options
    if not invoked.options.get("question", "").strip():
        # Not every platform's form could take these over.
        too_much = invoked.uploads or any(x.name in invoked.options for x in form.fields[5:])
        if too_much or not all(map(fits_field, invoked.options.values())):
            raise Refusal(phrase("vote.question_blank"))
        await request.interaction.open(form.filled(invoked.options))
        return
    await request.magi.votes.ask(
        request.caller, asked_in(invoked.options), Material(invoked.uploads), terminal=terminal
    )


@routes.submit("vote.ask")
async def ask_by_form(request: Request, submitted: Submitted, terminal: int) -> None:
    form = ask_form(request.words, submitted.action)
    await ask_with_form(request, submitted, form, bool(terminal))


async def ask_with_form(request: Request, submitted: Submitted, form: Form, terminal: bool) -> None:
    async with form_errors(request, form, submitted, "question"):
        asked = asked_in(submitted.values)
        await request.magi.votes.ask(
            request.caller, asked, Material(submitted.uploads), terminal=terminal
        )


@routes.command(Command("magi", "display", "command.display", (_DISPLAY,)))
async def choose_display(request: Request, invoked: Invoked) -> None:
    terminal = invoked.options["mode"] == "terminal"
    await request.magi.channels.switch(request.caller, "terminal", terminal)
    await request.tell("vote.display_terminal" if terminal else "vote.display_detail")


def asked_in(values: Mapping[str, str]) -> Asked:
    tier = next((tier for tier in Tier if tier == values.get("tier")), None)
    options = tuple(filter(str.strip, values.get("option", "").splitlines()))
    context, label = values.get("context", ""), values.get("label", "")
    return Asked(values["question"], context, label, tier, options, _poll_in(values))


def _poll_in(values: Mapping[str, str]) -> PollTerms | None:
    """Whoever gives a length wants a poll."""
    kind, until = values.get("poll"), values.get("until", "")
    if kind not in (NAMED, ANONYMOUS) and not until.strip():
        return None
    return PollTerms.typed(until, anonymous=kind == ANONYMOUS)
