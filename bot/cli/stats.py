"""`magi stats`: the track record of one workspace."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.history import Workspace
from bot.cli.screen import console, print_json
from bot.cli.service import call, connect, enter
from bot.client.address import server_address
from bot.client.interface import Json
from core.records import TERMINAL
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi


def stats(
    workspace: Workspace = TERMINAL.workspace,
    as_json: Annotated[bool, typer.Option("--json", help="Print them as JSON.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each vote.")] = False,
) -> None:
    """Show what was decided, what the team did, and how it turned out."""

    async def print_rows(magi: "Magi", caller: Operator) -> None:
        await enter(magi, caller, workspace)
        async for rows in magi.exports.rows(caller):
            sys.stdout.write(rows)

    if as_csv and as_json:
        fail("Choose --json or --csv.", WRONG_USAGE)
    if as_csv and server_address():
        fail("--csv reads the ledger itself, so it does not go with MAGI_URL.", WRONG_USAGE)
    if as_csv:
        call(print_rows)
    else:
        found = connect(lambda client: client.stats(), workspace=workspace)
        (print_json if as_json else _print_table)(found)


def _print_table(answer: Json) -> None:
    from bot.settings import ChatSettings, load
    from bot.views import statistics
    from bot.views.words import Words
    from core.council.statistics import Statistics

    found, words = Statistics(**answer), Words(load(ChatSettings).default_language)
    table = Table(box=None, show_header=False, pad_edge=False)
    for title, rows in statistics.sections(found, words).items():
        table.add_row(title, style="bold")
        for label, text in rows:
            table.add_row(f"  {label}", text)
    out = console()
    out.print(table)
    if found.over_time:
        out.print(f"\n{words(f'stats.by_{found.period}')}", style="bold")
        out.print(statistics.drawn(found))
    for caution in statistics.cautions(found, words):
        out.print(f"\n{caution}")
