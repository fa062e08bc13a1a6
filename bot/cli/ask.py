"""`magi ask`: a vote in the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.errors import NOT_APPROVED, WRONG_USAGE, fail, require_utf8
from bot.client.address import server_address
from core.council.units import Tier, Verdict
from core.documents import MAX_FILE_BYTES
from core.service.upload import Upload
from core.service.votes.material import Material


def ask(
    question: Annotated[str, typer.Argument(help="A yes-or-no question, or a choice.")],
    context: Annotated[str, typer.Option(metavar="TEXT", help="What the units should know.")] = "",
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", exists=True, dir_okay=False, help="A file for the units to read."),
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="TEXT", help="One of 2 to 6 to choose among."),
    ] = None,
    critical: Annotated[bool, typer.Option("--critical", help="All three must approve.")] = False,
    normal: Annotated[bool, typer.Option("--normal", help="The majority decides.")] = False,
    label: Annotated[str, typer.Option(metavar="TEXT", help="A short tag for the record.")] = "",
    terminal: Annotated[bool, typer.Option("--terminal", help="Show only the board.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Vote even if the clerk objects.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
    require_approval: Annotated[
        bool, typer.Option("--require-approval", help="Exit with 3 if the verdict is not APPROVE.")
    ] = False,
) -> None:
    """Put a question to the three units, and watch them vote."""
    if critical and normal:
        fail("Choose --critical or --normal, not both.", WRONG_USAGE)
    tier = Tier.CRITICAL if critical else Tier.NORMAL if normal else None

    require_utf8(question, context, label, *(options or ()))
    from bot.cli.voting import vote, vote_on_server
    from core.council.new_decisions import Asked

    asked = Asked(question, context, label, tier, tuple(options or ()))
    contents = _read(files or [])
    if server_address():
        decision = vote_on_server(asked, contents, terminal=terminal, force=force, as_json=as_json)
    else:
        material = Material([Upload.of(*each) for each in contents])
        decision = vote(
            lambda magi, caller: magi.votes.ask(
                caller, asked, material, terminal=terminal, insisted=force
            ),
            as_json=as_json,
        )
    if require_approval and decision.verdict is not Verdict.APPROVE:
        raise typer.Exit(NOT_APPROVED)


def _read(paths: list[Path]) -> list[tuple[str, bytes]]:
    """Files that share a name, as an old and a new version do, keep their folders."""
    names, contents = [path.name for path in paths], []
    for path in paths:
        name = path.name if names.count(path.name) == 1 else path.as_posix()
        with path.open("rb") as file:
            contents.append((name.encode(errors="replace").decode(), file.read(MAX_FILE_BYTES + 1)))
    return contents
