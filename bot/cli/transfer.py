"""`magi export` and `magi import`: the whole ledger as a file."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import warn
from bot.cli.session import call
from core.records import TERMINAL
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi
    from core.service.transfer import Summary

_NOTES_SHOWN = 20


class Format(StrEnum):
    JSONL = "jsonl"
    MD = "md"


def export(
    format: Annotated[
        Format, typer.Option(help="jsonl can be imported without loss; md is for reading.")
    ] = Format.JSONL,
) -> None:
    """Print the whole ledger: decisions, plans, drafts, personas and preferences."""

    async def write(magi: "Magi", caller: Operator) -> None:
        async for text in magi.transfer.export(caller, readable=format is Format.MD):
            sys.stdout.write(text)

    call(write)


def import_(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="An export, or the MAGI plugin's ledger.jsonl; - is stdin."),
    ],
    workspace: Annotated[
        str, typer.Option(metavar="ID", help="Where records that name no workspace go.")
    ] = TERMINAL.workspace,
    channel: Annotated[
        str | None, typer.Option(metavar="ID", help="The channel that will see them in chat.")
    ] = None,
) -> None:
    """Add a file's records to the ledger: all of them, or none. What is there already stays."""
    if not workspace.strip() or channel == "":
        fail("--workspace and --channel need an id.", WRONG_USAGE)

    from core.service.transfer import BadLine

    try:
        place = workspace, channel or TERMINAL.channel
        summary = call(lambda magi, caller: magi.transfer.load(caller, file, *place))
    except BadLine as error:
        fail(f"Nothing was imported, because of {error}.")
    _report(summary)
    if summary.added["decision"] and workspace != TERMINAL.workspace and channel is None:
        warn("Without --channel, no chat channel sees the records that named none.")


def _report(summary: "Summary") -> None:
    for note in summary.notes[:_NOTES_SHOWN]:
        warn(note)
    if (unshown := len(summary.notes) - _NOTES_SHOWN) > 0:
        warn(f"And {unshown} more like these.")
    added = ", ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in summary.added.items() if n)
    present = f" Already in the ledger: {summary.present}." if summary.present else ""
    print(f"Imported {added or 'nothing'}.{present}")
