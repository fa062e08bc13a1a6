"""Running a motion in the terminal, and drawing it as the units answer.

No job is stored, so `magi serve` never resumes these votes: an interrupted one is closed here.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner

from bot.app import open_council
from bot.cli.errors import fail
from bot.cli.screen import console, warn
from bot.settings import Settings
from core.council.council import Council
from core.council.decision import Decision
from core.council.deliberation import deliberate
from core.council.units import Unit
from core.ledger import decisions
from core.ledger.database import Transaction
from core.locales import phrase
from core.prompts.prompt import ModelKind
from core.records import new_key, now

View = Callable[[Decision], RenderableType]
Show = Callable[[Decision], None]


def hold_vote(settings: Settings, motion: Decision, view: View) -> Decision:
    """Store the motion and hear the council, with `view` live on stderr until the vote closes.

    The caller prints the result. Raises Refusal if the model cannot read the motion.
    """

    async def sit() -> Decision:
        async with open_council(settings) as council:
            await _prepare(council, motion)
            try:
                with _progress(view) as show:
                    return await _vote(council, motion, show)
            except (asyncio.CancelledError, KeyboardInterrupt):
                await _abandon(council, motion.key)
                raise

    return asyncio.run(sit())


async def _prepare(council: Council, motion: Decision) -> None:
    # What will be refused is not worth a model's download.
    async with council.ledger.read() as tx:
        council.check_fits(motion, await council.personas(tx, motion.scope))
    if (model := council.models.shared).kind is ModelKind.EMBEDDED:
        warn(f"Starting {model.name} on this machine. Set MAGI_MODEL for a faster, larger model.")
    await council.start()


async def _vote(council: Council, motion: Decision, show: Show) -> Decision:
    async def show_once_stored(tx: Transaction, decision: Decision) -> None:
        tx.after_commit.append(partial(show, decision))

    async with council.ledger.write() as tx:
        # ELAPSED counts from here, and not from before the model was loaded.
        admitted = await council.admit(tx, motion.but(created_at=now()), new_key())
    show(admitted)
    decision = await deliberate(council, admitted.key, show_once_stored)
    return decision or fail(f"{admitted.id} was cleared from the ledger during the vote.")


async def _abandon(council: Council, key: str) -> None:
    cause = phrase("note.interrupted")
    with suppress(decisions.Missing):
        async with council.ledger.write() as tx:
            decision = await decisions.change(tx, key, lambda each: each.abandoned(cause, now()))
        warn(f"Interrupted. `magi show {decision.seq}` has the answers so far.")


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
