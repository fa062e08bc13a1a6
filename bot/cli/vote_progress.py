"""Showing on stderr how far a vote has got: drawn live on a terminal, and in lines for a log."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner

from bot.cli.screen import console, warn
from core.council.decision import Decision
from core.llm.embedded.progress import LINE_SECONDS

View = Callable[[Decision], RenderableType]
Show = Callable[[Decision], None]


@contextmanager
def progress(view: View) -> Iterator[Show]:
    """Yield what to call with each new state of the vote."""
    stderr, wait = console(stderr=True), _Wait()
    if not stderr.is_interactive:
        reminding = asyncio.create_task(wait.remind())
        try:
            yield wait.log
        finally:
            reminding.cancel()
        return
    spinner = Spinner("line" if stderr.options.ascii_only else "dots", wait, style="dim")
    with Live(console=stderr, transient=True, refresh_per_second=10, redirect_stdout=False) as live:

        def draw(decision: Decision) -> None:
            wait.decision = decision
            live.update(Group(view(decision), spinner), refresh=True)

        try:
            yield draw
        finally:
            live.update("")  # The last frame is drawn in full, and a tall one could not be erased.


class _Wait:
    def __init__(self) -> None:
        self.decision: Decision | None = None
        self._started = time.monotonic()
        self._logged: set[str] = set()

    def __rich__(self) -> str:
        seconds = time.monotonic() - self._started
        return f"Waiting for {_awaited(self.decision)}: {seconds:.0f} s so far."

    def log(self, decision: Decision) -> None:
        self.decision = decision
        lines = [f"{x.unit} has {'failed' if x.failed else 'answered'}." for x in decision.opinions]
        if decision.verdict and not decision.finished:
            lines.append(f"The verdict is {decision.verdict}.")
        for line in lines:
            if line not in self._logged:
                self._logged.add(line)
                warn(line)

    async def remind(self) -> None:
        while True:
            await asyncio.sleep(LINE_SECONDS)
            warn(self.__rich__())


def _awaited(decision: Decision | None) -> str:
    if decision is None or (decision.clerk_result is None and not decision.opinions):
        return "the question to be read"
    if decision.awaited:
        return ", ".join(decision.awaited)
    if decision.at_work:
        return f"the reasons of {', '.join(decision.at_work)}"
    return "the clerk"
