"""The long steps of getting the embedded model ready, shown on stderr and open to other readers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TimeElapsedColumn
from rich.segment import Segments

LINE_SECONDS = 10
"""How often a log gets a line about a step that goes on."""
_REDRAW_SECONDS = 0.25


class StepName(StrEnum):
    WAITING = "Waiting for another process to fetch the model"
    DOWNLOADING = "Downloading the model"
    CONVERTING = "Converting and quantising the model"
    LOADING = "Loading the model"
    READING = "Having the model read its instructions"


@dataclass
class Step:
    name: StepName
    fraction: float | None = None
    """From 0 to 1, or None where nothing tells."""

    def report(self, done: float, total: float) -> None:
        self.fraction = min(1, done / total) if total else None


class Progress:
    def __init__(self) -> None:
        self.current: Step | None = None

    def say(self, text: str) -> None:
        _console().print(text)

    @contextmanager
    def step(self, name: StepName, poll: Callable[[Step], None] = lambda _: None) -> Iterator[Step]:
        """Show the step while the block runs. The block reports on it, or else `poll` does."""
        self.current = step = Step(name)
        console, ended = _console(), threading.Event()

        def goes_on() -> bool:
            poll(step)
            return not ended.wait(_REDRAW_SECONDS)

        if not console.is_interactive:
            console.print(f"{name}.")
        show = _draw_bar if console.is_interactive else _print_lines
        showing = threading.Thread(target=show, args=(step, console, goes_on), daemon=True)
        showing.start()
        try:
            yield step
            step.fraction = 1
        finally:
            ended.set()
            showing.join()
            self.current = None


def _console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def _draw_bar(step: Step, console: Console, goes_on: Callable[[], bool]) -> None:
    columns = (*Bars.get_default_columns()[:3], TimeElapsedColumn())
    bars = Bars(*columns, console=console)
    task = bars.add_task(step.name, total=None)
    # Not a live display, which hides the cursor: Ctrl-C may end this thread at any moment.
    more = True
    while more:
        more = goes_on()
        if step.fraction is not None:
            bars.update(task, total=1, completed=step.fraction)
        [line, *_] = console.render_lines(bars, console.options.update_width(console.width - 1))
        console.file.write("\r")
        console.print(Segments(line), end="")
    console.line()


def _print_lines(step: Step, console: Console, goes_on: Callable[[], bool]) -> None:
    started = last = time.monotonic()
    while goes_on():
        if time.monotonic() - last >= LINE_SECONDS:
            last = time.monotonic()
            share = "" if step.fraction is None else f"{step.fraction:.0%}, "
            console.print(f"{step.name}: {share}{last - started:.0f} s so far.")
