"""`magi ask`: a vote in the terminal."""

from typing import Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import console, print_json, warn
from core.council.units import Tier
from core.locales import Language, Refusal
from core.records import TERMINAL
from core.secrets import mask_secrets


def ask(
    question: Annotated[str, typer.Argument(help="A question that yes or no can answer.")],
    context: Annotated[str, typer.Option(metavar="TEXT", help="What the units should know.")] = "",
    critical: Annotated[bool, typer.Option("--critical", help="All three must approve.")] = False,
    normal: Annotated[bool, typer.Option("--normal", help="The majority decides.")] = False,
    label: Annotated[str, typer.Option(metavar="TEXT", help="A short tag for the record.")] = "",
    terminal: Annotated[bool, typer.Option("--terminal", help="Show only the board.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Vote even if the clerk objects.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
) -> None:
    """Put a question to the three units, and watch them vote."""
    if critical and normal:
        fail("Choose --critical or --normal, not both.", WRONG_USAGE)
    tier = Tier.CRITICAL if critical else Tier.NORMAL if normal else None

    from bot.cli.sitting import hold_vote
    from bot.cli.vote_screens import in_full, ways_forward, while_voting
    from bot.settings import load_settings
    from core.council.decision import State
    from core.council.keywords import Keywords
    from core.council.new_decisions import Asked, propose
    from core.council.report import decision_json

    settings = load_settings()
    question, context, label = masked(question, context, label)
    asked = Asked(question, context, label, tier)
    keywords = Keywords(settings.critical_keywords or None)
    try:
        motion = propose(asked, TERMINAL, "", keywords, settings.language or Language.EN)
        decision = hold_vote(settings, motion.but(terminal=terminal, insisted=force), while_voting)
    except Refusal as refusal:
        fail(refusal.reason.say(Language.EN), WRONG_USAGE)

    if as_json:
        print_json(decision_json(decision))
    else:
        console().print(in_full(decision))
    if decision.state is State.UNVOTABLE:
        fail(ways_forward(decision))
    if decision.state is State.FAILED:
        fail("All three units failed, so there is no verdict. `magi doctor` checks the models.")


def masked(*texts: str) -> list[str]:
    """The texts as a model or the ledger may see them. The user is told of any secret."""
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        fail("The text is not UTF-8. Convert it, or set your terminal to UTF-8.", WRONG_USAGE)
    safe = [mask_secrets(text) for text in texts]
    if safe != list(texts):
        warn(
            "Your text held what looks like a key or token. MAGI masked it, but it may be in your "
            "shell's history: please rotate it."
        )
    return safe
