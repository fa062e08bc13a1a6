"""One run of the hook. Whatever goes wrong, it denies in the agent's format and exits with 0.

An agent takes a crash, or any other exit code, as leave to go on.
"""

import asyncio
import json
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from bot.client.address import server_address
from bot.client.interface import Json, Refused, Unreachable, is_signed_off
from bot.client.wording import how_to_mend, standing
from bot.gate.agents import AGENTS, Answer, BadEvent
from core.findings import SetupError

_GRACE_SECONDS = 15
"""Beyond the wait, for a server that takes a request and says nothing."""
_LONGEST_MESSAGE = 9_500
_CUT = "\n(The rest is cut: a hook's message may not be longer.)"
_NOT_YET = "Do not start the work."


def run(name: str, options: Sequence[str]) -> None:
    agent, event = AGENTS[name], {}
    try:
        event = _read_event()
        wait = _seconds(options, agent.wait)
        plan = agent.plan_of(event)
        session = f"{name}/{event['session_id']}" if event.get("session_id") else None
        answer = Answer(True) if plan is None else asyncio.run(_review(plan, session, wait))
        if answer.allows and plan is not None and agent.plan_of(event) != plan:
            answer = Answer(False, f"The plan's file has changed. {_NOT_YET} Present it again.")
    except (Exception, KeyboardInterrupt) as error:
        message = f"MAGI could not get this plan signed off. {_cause(error)}"
        answer = Answer(False, f"{message} {_NOT_YET} Tell the user.", failed=True)
    if len(answer.message) > _LONGEST_MESSAGE:
        answer = replace(answer, message=answer.message[:_LONGEST_MESSAGE] + _CUT)
    if reply := agent.reply(event, answer):
        print(json.dumps(reply))


def _read_event() -> Json:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except ValueError:
        raise BadEvent("it is not JSON") from None
    if not isinstance(event, dict):
        raise BadEvent("it is not a JSON object")
    return event


def _seconds(options: Sequence[str], default: float) -> float:
    if not options:
        return default
    if not (given := re.fullmatch(r"--wait[ =]([0-9]{1,9}(\.[0-9]+)?)", " ".join(options))):
        raise SetupError("The only option of `magi gate` is --wait SECONDS.")
    return float(given[1])


async def _review(plan: str, session: str | None, wait: float) -> Answer:
    from bot.client.remote import open_remote  # Codex calls the hook after every turn

    if (address := server_address()) is None:
        raise SetupError("MAGI_URL and MAGI_TOKEN are not set, so there is no channel to ask.")
    warn = partial(print, file=sys.stderr)
    async with asyncio.timeout(wait + _GRACE_SECONDS), open_remote(address, warn) as client:
        try:
            sent = await client.submit_plan({"text": plan, "session": session})
        except Refused as refused:
            if refused.status == HTTPStatus.CONFLICT:
                return Answer(False, f"{_NOT_YET} {refused}")
            if "summary" not in refused.answer:
                raise
            opening = "The team reviews plans in MAGI. Mend this one, then present it again:"
            return Answer(False, f"{opening}\n{how_to_mend(refused.answer)}")
        status = await client.answer_to(sent, wait)
    if status["revision"] != sent["revision"]:
        # Whatever people have said is about a text that the agent does not have.
        order = f"Someone has revised the plan in the channel. {_NOT_YET} Present their text:"
        return Answer(False, f"{order}\n\n{status['text']}")
    return _answer(status, wait)


def _answer(status: Json, wait: float) -> Answer:
    warnings = status["warnings"]
    if is_signed_off(status):
        has_news = warnings or any(each["note"] for each in status["approvals"])
        return Answer(True, "\n".join([standing(status), *warnings]) if has_news else "")
    if status["waiting"]:
        order = (
            f"MAGI timed out: nobody has signed the plan off within {wait:g} seconds. It stays "
            "open. Tell the user, and present the same plan again later to hear the answer."
        )
    elif status["state"] == "withdrawn":
        order = "The team has withdrawn this plan. Ask the user how to go on."
    else:
        order = "The team asks for changes. Revise the plan, then present all of it again."
    return Answer(False, "\n".join([f"{order} {_NOT_YET}", standing(status), *warnings]))


def _cause(error: BaseException) -> str:
    match error:
        case SetupError() | Refused() | Unreachable():
            return str(error)
        case BadEvent():
            return f"The hook's input cannot be used: {error}."
        case TimeoutError():
            return "The MAGI server did not answer in time."
        case KeyboardInterrupt():
            return "The wait was interrupted."
        case OSError() | UnicodeError():
            return f"A file cannot be read: {error}."
    return f"The hook failed with {type(error).__name__}."
