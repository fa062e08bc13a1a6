"""`magi plan review`: the council's vote on a plan in a file."""

from typing import Annotated

import typer

from bot.cli.plan import valid_plan


def review(
    file: Annotated[str, typer.Argument(help="A plan in Markdown or JSON; - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
) -> None:
    """Check a plan, then have the three units vote on it."""
    plan = valid_plan(file)
    from bot.cli.voting import vote

    vote(lambda magi, caller: magi.reviews.of_unposted(caller, plan), as_json=as_json)
