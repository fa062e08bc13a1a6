"""`magi export` and `magi import`: the whole ledger as a file."""

import asyncio
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import warn
from core.records import TERMINAL

if TYPE_CHECKING:
    from core.archive.importing import Summary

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
    from bot.settings import load_settings
    from core.archive import markdown
    from core.archive.entries import closing_line, json_line
    from core.archive.exporting import whole_ledger
    from core.ledger.opening import open_ledger
    from core.locales import Language

    settings = load_settings()
    language, readable = settings.language or Language.EN, format is Format.MD

    async def write() -> None:
        async with open_ledger(settings) as ledger:
            if readable:
                sys.stdout.write(markdown.title(language))
            count = 0
            async for entry in whole_ledger(ledger):
                count += 1
                sys.stdout.write(
                    markdown.section(entry, language) if readable else json_line(entry)
                )
            if not readable:
                sys.stdout.write(closing_line(count))

    asyncio.run(write())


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

    from bot.settings import load_settings
    from core.archive.importing import gather, merge
    from core.archive.reading import BadLine, Destination, read_entries
    from core.ledger.counters import last_numbers
    from core.ledger.opening import open_ledger

    async def load() -> "Summary":
        async with open_ledger(load_settings()) as ledger:
            async with ledger.read() as tx:
                known = {s.workspace: s.platform for s in await last_numbers(tx, "decision")}
            destination = Destination(workspace, channel or TERMINAL.channel, known)
            archive = gather(read_entries(file, destination))
            async with ledger.write() as tx:
                return await merge(tx, archive)

    try:
        summary = asyncio.run(load())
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
