"""Running the `magi` command, and reading what a terminal would show."""

import asyncio
import io
import sys

from rich.console import Console
from typer.testing import CliRunner

from bot.cli.main import app
from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.units import Unit
from core.council.vote_input import ClerkResult
from core.locales import phrase
from core.records import TERMINAL, now

COMMAND = (sys.executable, "-c", "from bot.cli.main import main; main()")
"""For what only a process of its own can show: signals, pipes and encodings."""


async def run_magi(*args, **options):
    """In a thread, so that the test's loop can go on serving the loopback model."""
    return await asyncio.to_thread(CliRunner().invoke, app, args, catch_exceptions=False, **options)


def printed(renderable, *, width=80, colour=False, encoding="utf-8", seconds=0):
    file = io.TextIOWrapper(io.BytesIO(), encoding, errors="replace", newline="")
    console = Console(
        file=file,
        width=width,
        color_system="truecolor" if colour else None,
        no_color=False,
        get_time=lambda: seconds,
    )
    console.print(renderable)
    file.seek(0)
    return file.read()


def voted(*stances, **fields):
    """A decision on which the units have said "approve", "reject" or "fail", in their order."""
    fields = {"seq": 7, "question": "Adopt a cat?", "clerk_result": ClerkResult(), **fields}
    decision = Decision(**TERMINAL.model_dump(), **fields)
    for unit, stance in zip(Unit, stances, strict=False):
        error = phrase("note.gave_up") if stance == "fail" else None
        opinion = Opinion(unit=unit, stance="reject" if error else stance, error=error)
        decision = decision.with_opinion(opinion, now())
    return decision
