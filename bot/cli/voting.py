"""Running a vote in the terminal, and drawing it as the units answer."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bot.cli.errors import FAILED, WRONG_USAGE, fail, wrong_usage
from bot.cli.screen import console, print_json, warn
from bot.cli.service import call, connect, operator
from bot.cli.vote_progress import View, progress
from bot.cli.vote_screens import in_full, ways_forward, while_voting
from bot.client.interface import Client, Json, Refused, Unreachable
from core.council.decision import Decision, State
from core.council.new_decisions import Asked, check_lengths
from core.council.report import decision_from_json, decision_json
from core.prompts.prompt import ModelKind
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

Start = Callable[["Magi", Operator], Awaitable[Decision]]


@dataclass(kw_only=True)
class _Voter(Operator):
    magi: "Magi"

    async def acknowledge(self) -> None:
        """Only now, since what will be refused is not worth a model's download."""
        if (model := self.magi.context.models.shared).kind is ModelKind.EMBEDDED:
            warn(
                f"Starting {model.name} on this machine. Set MAGI_MODEL for a faster, larger model."
            )
        await self.magi.start()


def vote(start: Start, *, as_json: bool, view: View = while_voting) -> Decision:
    """Run the vote that `start` stores, with `view` live on stderr, and print the result."""
    return _finish(call(partial(_run, start, view)), as_json)


def vote_on_server(
    asked: Asked, files: Sequence[tuple[str, bytes]], *, terminal: bool, force: bool, as_json: bool
) -> Decision:
    """Have the server at MAGI_URL hold the vote, and show it in the same way."""
    with wrong_usage():
        check_lengths(asked)
    request = {
        "question": asked.question,
        "context": asked.context,
        "label": asked.label,
        "criticality": asked.tier,
        "options": asked.options,
        "files": [{"name": name, "base64": b64encode(data).decode()} for name, data in files],
        "terminal": terminal,
        "force": force,
    }
    return _finish(decision_from_json(connect(partial(_follow, request))), as_json)


def _finish(decision: Decision, as_json: bool) -> Decision:
    if as_json:
        print_json(decision_json(decision))
    else:
        console().print(in_full(decision))
    if decision.state is State.UNVOTABLE:
        fail(ways_forward(decision))
    if decision.state is State.FAILED:
        fail("All three units failed, so there is no verdict. `magi doctor` checks the models.")
    return decision


async def _follow(request: Json, client: Client) -> Json:
    try:
        accepted = await client.vote(request)
    except Refused as refused:
        fail(str(refused), WRONG_USAGE if refused.status in (413, 422) else FAILED)
    for warning in accepted["warnings"]:
        warn(warning)
    try:
        with progress(while_voting) as show:
            return await client.follow(accepted["id"], lambda each: show(decision_from_json(each)))
    except (asyncio.CancelledError, KeyboardInterrupt, Unreachable):
        warn(f"The vote goes on at the server. `magi show {accepted['id']}` finds it.")
        raise


async def _run(start: Start, view: View, magi: "Magi", caller: Operator) -> Decision:
    with wrong_usage(), operator(_Voter(magi=magi, language=caller.language)) as voter:
        started = await start(magi, voter)
    try:
        with progress(view) as show:
            show(started)
            decision = await magi.foreground.run(started.key, show)
    except (asyncio.CancelledError, KeyboardInterrupt):
        warn(f"Interrupted. `magi show {started.seq}` has the answers so far.")
        raise
    return decision or fail(f"{started.id} was cleared from the ledger during the vote.")
