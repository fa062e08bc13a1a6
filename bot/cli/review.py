"""`magi plan review`: the council's vote on a plan in a file."""

from typing import Annotated

import typer

from bot.cli.errors import fail
from bot.cli.plan import read_plan
from bot.cli.screen import console, print_json
from core.locales import Language, language_of
from core.records import TERMINAL, new_key


def review(
    file: Annotated[str, typer.Argument(help="A plan in Markdown or JSON; - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
) -> None:
    """Check a plan, then have the three units vote on it."""
    plan = read_plan(file, masked=True)

    from bot.cli.sitting import hold_vote
    from bot.cli.vote_screens import in_full, while_voting
    from bot.settings import load_settings
    from core.council.decision import State
    from core.council.report import decision_json
    from core.method.review import Revision, review_motion

    settings = load_settings()
    language = language_of(plan.goal.statement, settings.language or Language.EN)
    revision = Revision(plan_key=new_key(), number=1, writer="", plan=plan)
    decision = hold_vote(settings, review_motion(revision, TERMINAL, "", language), while_voting)
    if as_json:
        print_json(decision_json(decision))
    else:
        console().print(in_full(decision))
    if decision.state is State.FAILED:
        fail("All three units failed, so there is no verdict. `magi doctor` checks the models.")
