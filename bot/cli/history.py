"""`magi history`, `magi show` and `magi clear`: past decisions of one workspace."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail, require_utf8
from bot.cli.screen import console, print_json, warn
from bot.cli.screen import show as show_cards
from bot.cli.session import call
from core.council.decision import Decision
from core.council.history import SEARCH_LIMIT, Page
from core.council.report import decision_json
from core.records import TERMINAL, number_of
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

_NUMBER = re.compile(r"(?:MAGI-DECISION )?(?:[#＃]|No\.? ?)?(\d{1,9})", re.IGNORECASE)

Workspace = Annotated[
    str,
    typer.Option(metavar="ID", help="A Slack workspace or a Discord server, with all channels."),
]


def history(
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only those with all words.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="The latest N.")] = 25,
    workspace: Workspace = TERMINAL.workspace,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """List past decisions, newest first."""
    from bot.chat.cards import Card
    from bot.views.history import entry
    from bot.views.words import Words

    if len(search) > SEARCH_LIMIT:
        fail(f"--search takes up to {SEARCH_LIMIT} characters.", WRONG_USAGE)
    require_utf8(search)

    async def find(magi: "Magi", caller: Operator) -> tuple[Page, Words]:
        await _enter(magi, caller, workspace)
        return await magi.history.page(caller, search, limit), Words(caller.language)

    page, words = call(find)
    if as_json:
        for decision in page.decisions:
            print_json(decision_json(decision))
    else:
        show_cards(*(Card(entry(decision, words, 200)) for decision in page.decisions))
    if not page.decisions:
        warn("No decision holds those words." if search else "There are no decisions.")
    elif page.has_older and not as_json:
        warn("There are older ones: raise --limit.")


def show(
    number: Annotated[str, typer.Argument(help="Such as 7 or No.0007.")],
    workspace: Workspace = TERMINAL.workspace,
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
) -> None:
    """Show one decision with its full opinions."""
    seq = seq_of(number)
    from bot.cli.vote_screens import in_full
    from bot.views.history import background
    from core.service.errors import NotFound

    async def find(magi: "Magi", caller: Operator) -> Decision:
        await _enter(magi, caller, workspace)
        return await magi.history.show(caller, seq)

    try:
        decision = call(find)
    except NotFound:
        fail(f"There is no decision {number_of(seq)} in the workspace {workspace}.")
    if as_json:
        print_json(decision_json(decision))
    else:
        console().print(in_full(decision.but(terminal=False)))
        print()
        show_cards(background(decision))


def seq_of(number: str) -> int:
    if not (digits := _NUMBER.fullmatch(number.strip())):
        fail("NUMBER is a decision's number, such as 7 or No.0007.", WRONG_USAGE)
    return int(digits[1])


def clear(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete the terminal's decisions. Numbering continues, and no chat channel is touched."""
    from core.service.errors import NotFound

    try:
        clearing = call(lambda magi, caller: magi.history.plan_clearing(caller))
    except NotFound:
        warn("There are no finished decisions to delete.")
        return
    if not yes:
        question = f"Delete the terminal's decisions ({clearing.count}) for good?"
        typer.confirm(question, abort=True, err=True)
    warn(f"Deleted decisions: {call(lambda magi, caller: magi.history.clear(caller, clearing))}.")


async def _enter(magi: "Magi", caller: Operator, workspace: str) -> None:
    known = await magi.history.workspaces(caller)
    if workspace not in known and workspace != TERMINAL.workspace:
        others = f" It has: {', '.join(list(known)[:20])}." if known else ""
        fail(f"The ledger has no decisions of the workspace {workspace}.{others}")
    caller.scope = known.get(workspace, TERMINAL)
