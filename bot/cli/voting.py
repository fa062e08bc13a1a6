"""Running a vote in the terminal, and drawing it as the units answer."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import console, print_json, warn
from bot.cli.session import call, operator
from bot.cli.vote_screens import in_full, ways_forward, while_voting
from core.council.decision import Decision, State
from core.council.report import decision_json
from core.council.units import Unit
from core.locales import Language, Refusal
from core.prompts.prompt import ModelKind
from core.service.caller import Operator
from core.service.magi import Magi

View = Callable[[Decision], RenderableType]
Show = Callable[[Decision], None]
Start = Callable[[Magi, Operator], Awaitable[Decision]]


@dataclass(kw_only=True)
class _Voter(Operator):
    magi: Magi

    async def acknowledge(self) -> None:
        """Only now, since what will be refused is not worth a model's download."""
        if (model := self.magi.context.models.shared).kind is ModelKind.EMBEDDED:
            warn(
                f"Starting {model.name} on this machine. Set MAGI_MODEL for a faster, larger model."
            )
        await self.magi.start()


def vote(start: Start, *, as_json: bool, view: View = while_voting) -> None:
    """Run the vote that `start` stores, with `view` live on stderr, and print the result."""
    decision = call(partial(_run, start, view))
    if as_json:
        print_json(decision_json(decision))
    else:
        console().print(in_full(decision))
    if decision.state is State.UNVOTABLE:
        fail(ways_forward(decision))
    if decision.state is State.FAILED:
        fail("All three units failed, so there is no verdict. `magi doctor` checks the models.")


async def _run(start: Start, view: View, magi: Magi, caller: Operator) -> Decision:
    try:
        with operator(_Voter(magi=magi, language=caller.language)) as voter:
            started = await start(magi, voter)
    except Refusal as refusal:
        fail(refusal.reason.say(Language.EN), WRONG_USAGE)
    try:
        with _progress(view) as show:
            show(started)
            decision = await magi.foreground.run(started.key, show)
    except (asyncio.CancelledError, KeyboardInterrupt):
        warn(f"Interrupted. `magi show {started.seq}` has the answers so far.")
        raise
    return decision or fail(f"{started.id} was cleared from the ledger during the vote.")


@contextmanager
def _progress(view: View) -> Iterator[Show]:
    stderr = console(stderr=True)
    if not stderr.is_interactive:
        yield partial(_log_new_votes, set())
        return
    spinner = _spinner(stderr)
    with Live(console=stderr, transient=True, refresh_per_second=10, redirect_stdout=False) as live:
        try:
            yield lambda decision: live.update(Group(view(decision), spinner), refresh=True)
        finally:
            live.update("")  # The last frame is drawn in full, and a tall one could not be erased.


def _spinner(stderr: Console) -> Spinner:
    return Spinner("line" if stderr.options.ascii_only else "dots", style="dim")


def _log_new_votes(logged: set[Unit], decision: Decision) -> None:
    for opinion in decision.opinions:
        if opinion.unit not in logged:
            logged.add(opinion.unit)
            warn(f"{opinion.unit} has {'failed' if opinion.failed else 'answered'}.")
