"""Putting a question to the council."""

from collections.abc import Mapping, Sequence

from bot.chat.cards import Action
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked, Submitted
from bot.chat.forms import fits_field
from bot.flows.courier import Delivery, public_answer
from bot.flows.forms import keeping
from bot.flows.routes import Routes
from bot.flows.spending import charge_request
from bot.flows.turn import Turn
from bot.flows.vote_jobs import DELIBERATE, redraw
from bot.views.votes.forms import ask_form
from core.council.decision import Decision
from core.council.new_decisions import LABEL_LIMIT, QUESTION_LIMIT, Asked, propose
from core.council.units import Tier
from core.ledger import preferences, working_notes
from core.ledger.database import Transaction
from core.locales import Refusal, phrase

routes = Routes()

ASK_OPTIONS = (
    Option("question", "command.question", positional=True, max_length=QUESTION_LIMIT),
    Option("tier", "command.tier", "choice", choices=(Tier.CRITICAL, Tier.NORMAL)),
    Option("context", "command.context"),
    Option("label", "command.label", max_length=LABEL_LIMIT),
    Option("terminal", "command.terminal", "switch"),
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
async def ask(turn: Turn, invoked: Invoked) -> None:
    terminal = "terminal" in invoked.options
    if not invoked.options.get("question", "").strip():
        if not all(map(fits_field, invoked.options.values())):
            raise Refusal(phrase("vote.question_blank"))
        form = ask_form(turn.words, Action.of("vote.ask", int(terminal)))
        await turn.interaction.open(form.filled(invoked.options))
        return
    motion = motion_from(turn, invoked.options).but(terminal=terminal)
    await start_vote(turn, motion, await public_answer(turn))


@routes.submit("vote.ask")
async def ask_by_form(turn: Turn, submitted: Submitted, terminal: int) -> None:
    async with keeping(turn, ask_form(turn.words, submitted.action), submitted, "question"):
        motion = motion_from(turn, submitted.values).but(terminal=bool(terminal))
        await start_vote(turn, motion, await public_answer(turn))


@routes.command(Command("magi", "display", "command.display", (_DISPLAY,)))
async def choose_display(turn: Turn, invoked: Invoked) -> None:
    await turn.require_member()
    terminal = invoked.options["mode"] == "terminal"
    async with turn.app.ledger.write() as tx:
        await preferences.choose(tx, turn.scope, "terminal", terminal)
    await turn.tell(phrase("vote.display_terminal" if terminal else "vote.display_detail"))


def motion_from(turn: Turn, values: Mapping[str, str]) -> Decision:
    turn.answer_in_language_of(values["question"])
    tier = next((tier for tier in Tier if tier == values.get("tier")), None)
    asked = Asked(values["question"], values.get("context", ""), values.get("label", ""), tier)
    return propose(asked, turn.scope, turn.actor, turn.app.council.keywords, turn.language)


async def start_vote(
    turn: Turn,
    motion: Decision,
    card: Delivery,
    *,
    once: str | None = None,
    discussion: Sequence[str] = (),
) -> None:
    """Accept a vote with its own card. `once` names an action that may happen only one time."""
    async with turn.app.ledger.write() as tx:
        if (await preferences.of(tx, turn.scope)).terminal:
            motion = motion.but(terminal=True)
        await convene(turn, tx, motion, once or turn.delivery, discussion)
        await working_notes.put(tx, motion.key, card.but(language=motion.language))


async def convene(
    turn: Turn, tx: Transaction, motion: Decision, delivery: str, discussion: Sequence[str] = ()
) -> Decision:
    """Store a motion, and the jobs that will carry it to its verdict."""
    decision = await turn.app.council.admit(tx, motion, delivery, discussion)
    await charge_request(turn, tx)
    await turn.app.request(tx, DELIBERATE, decision.key, turn.scope)
    await redraw(turn.app, tx, decision)
    return decision
