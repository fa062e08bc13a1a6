"""The `magi` command."""

import io
import signal
import sys
from importlib.metadata import version
from types import FrameType
from typing import Annotated

import typer

from bot.cli import (
    agents,
    ask,
    brief,
    doctor,
    evaluate,
    history,
    manifest,
    persona,
    plan,
    serve,
    sign_off,
    stats,
    tier,
    tokens,
    transfer,
    web,
    why,
)
from bot.cli.errors import ExplainingGroup

app = typer.Typer(
    name="magi",
    cls=ExplainingGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(ask.ask)
app.command()(why.why)
app.command()(brief.brief)
app.command()(tier.tier)
app.command()(history.history)
app.command()(history.show)
app.command()(stats.stats)
app.command()(history.clear)
app.command()(transfer.export)
app.command("import")(transfer.import_)
app.add_typer(persona.app, name="persona")
app.add_typer(manifest.app, name="manifest")
app.add_typer(tokens.app, name="token")
app.command()(serve.serve)
app.command()(agents.mcp)
app.command()(agents.gate)
app.command()(web.web)
app.command()(doctor.doctor)
app.command("eval")(evaluate.evaluate)
plan.app.command()(sign_off.submit)
plan.app.command()(sign_off.status)
app.add_typer(plan.app, name="plan")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"magi {version('magi-council')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Three units vote on your question or review your plan: here, in Slack or in Discord."""


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Do what Ctrl-C does at this moment, so that a command can close its work."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8; a console keeps its encoding, with ? for what it lacks.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    signal.signal(signal.SIGTERM, _interrupt)
    # The terminal was closed. Under nohup that is ignored, and stays so.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, _interrupt)
    app()
