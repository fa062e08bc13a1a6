"""`magi why`: a question to the units about a vote."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail, require_utf8
from bot.cli.history import seq_of
from bot.cli.screen import print_json, show
from bot.cli.session import call
from core.council.decision import Decision
from core.council.report import why_json
from core.council.units import Unit, unit_named
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi


def why(
    number: Annotated[str, typer.Argument(help="Such as 7 or No.0007.")],
    question: Annotated[str, typer.Argument(help="What you want to know about the votes.")],
    unit: Annotated[str, typer.Option(metavar="NAME", help="Ask this unit alone.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the answers as JSON.")] = False,
) -> None:
    """Ask the units why they voted as they did. It changes no vote."""
    from bot.views.votes.why import why_card

    seq, asked = seq_of(number), unit_named(unit)
    require_utf8(question)
    if unit and asked is None:
        fail(f"--unit is one of {', '.join(each.slug for each in Unit)}.", WRONG_USAGE)

    async def run(magi: "Magi", caller: Operator) -> tuple[Decision, int]:
        decision = await magi.why.ask(caller, seq, question, asked)
        await magi.start()
        answered = await magi.foreground.explain(decision.key)
        return answered or fail(f"{decision.id} has been cleared."), len(decision.why_questions) - 1

    decision, index = call(run)
    answered = decision.why_questions[index]
    if as_json:
        print_json(why_json(decision, answered))
    else:
        show(why_card(decision, answered.text, answered.explanations))
    if all(each.error for each in answered.explanations):
        fail("No unit answered. `magi doctor` checks the models.")
