"""`magi why`: a question to the units about a vote."""

from typing import Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail, require_utf8
from bot.cli.history import seq_of
from bot.cli.screen import print_json, show
from bot.cli.service import connect
from core.council.report import decision_from_json, why_json
from core.council.units import Unit, unit_named


def why(
    number: Annotated[str, typer.Argument(help="Such as 7 or No.0007.")],
    question: Annotated[str, typer.Argument(help="What you want to know about the votes.")],
    unit: Annotated[str, typer.Option(metavar="NAME", help="Ask this unit alone.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the answers as JSON.")] = False,
) -> None:
    """Ask the units why they voted as they did. It changes no vote."""
    from bot.views.votes.why import why_card
    from core.council.new_decisions import Asked, check_lengths

    seq, asked = seq_of(number), unit_named(unit)
    require_utf8(question)
    if unit and asked is None:
        fail(f"--unit is one of {', '.join(each.slug for each in Unit)}.", WRONG_USAGE)

    check_lengths(Asked(question))
    fields, index = connect(lambda client: client.why(seq, question, asked))
    decision = decision_from_json(fields)
    answered = decision.why_questions[index]
    if as_json:
        print_json(why_json(decision, answered))
    else:
        show(why_card(decision, answered.text, answered.explanations))
    if all(each.error for each in answered.explanations):
        fail("No unit answered. `magi doctor` checks the models.")
