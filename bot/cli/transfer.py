"""`magi export` and `magi import`: the whole ledger as a file, and decision records."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail, require_utf8
from bot.cli.history import seq_of
from bot.cli.screen import warn
from bot.cli.service import call, enter
from core.records import TERMINAL
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.history.exports import RecordFolder
    from core.service.history.transfer import Summary
    from core.service.magi import Magi

_NOTES_SHOWN = 20


class Format(StrEnum):
    JSONL = "jsonl"
    MD = "md"
    MADR = "madr"


def export(
    format: Annotated[
        Format,
        typer.Option(
            help="jsonl can be imported without loss; md is for reading; "
            "madr writes a file for each decision."
        ),
    ] = Format.JSONL,
    to: Annotated[
        Path | None, typer.Option(metavar="FOLDER", file_okay=False, help="For madr: where to.")
    ] = None,
    workspace: Annotated[str, typer.Option(metavar="ID", help="For madr: whose decisions.")] = "",
    channel: Annotated[str, typer.Option(metavar="ID", help="For madr: only this channel's.")] = "",
    number: Annotated[str, typer.Option(metavar="N", help="For madr: only this decision.")] = "",
) -> None:
    """Print the whole ledger: decisions, plans, drafts, personas and preferences.

    With --format madr, write decision records and their index to a folder instead.
    """

    async def write(magi: "Magi", caller: Operator) -> None:
        async for text in magi.transfer.export(caller, readable=format is Format.MD):
            sys.stdout.write(text)

    if format is Format.MADR and to:
        _write_records(to, workspace or TERMINAL.workspace, channel, number)
    elif format is Format.MADR:
        fail("--format madr needs --to FOLDER.", WRONG_USAGE)
    elif to or workspace or channel or number:
        fail("--to, --workspace, --channel and --number go with --format madr.", WRONG_USAGE)
    else:
        call(write)


def _write_records(path: Path, workspace: str, channel: str, number: str) -> None:
    require_utf8(channel)
    seq = seq_of(number) if number else None

    async def write(magi: "Magi", caller: Operator) -> "RecordFolder":
        await enter(magi, caller, workspace)
        caller.scope = caller.scope.but(channel=channel)
        return await magi.exports.write_records(caller, path, seq)

    folder = call(write)
    for name in folder.left_alone:
        warn(f"Left alone, because it was edited or is not this export's: {path / name}")
    print(f"Files written: {folder.written}. Unchanged: {folder.unchanged}.")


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

    from core.service.history.transfer import BadLine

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
