"""Where each agent puts its plan, and how it wants to be answered."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.client.interface import Json

_PROPOSED_PLAN = re.compile(r"<proposed_plan>((?:(?!<proposed_plan>).)*?)</proposed_plan>", re.S)


class BadEvent(Exception):
    """What the agent sent is not what its hook is documented to send."""


@dataclass(frozen=True)
class Answer:
    allows: bool
    message: str = ""
    """The reason for a denial, or the notes that came with an approval."""
    failed: bool = False
    """Nothing that the agent could write would change the answer."""


@dataclass(frozen=True)
class Agent:
    plan_of: Callable[[Json], str | None]
    """None where the event is not about a plan."""
    reply: Callable[[Json, Answer], Json]
    """An empty reply is not printed."""
    wait: int
    """Seconds. It ends within the agent's default timeout, after which a hook no longer blocks."""


def _claude_plan(event: Json) -> str:
    given = _tool_input(event, "ExitPlanMode")
    if not given.get("plan") and given.get("planFilePath"):
        return Path(_text(given, "planFilePath")).read_text("utf-8")
    return _text(given, "plan")


def _claude_reply(event: Json, answer: Answer) -> Json:
    behavior = "allow" if answer.allows else "deny"
    # An allow counts only if it echoes the input.
    echo = {"updatedInput": event["tool_input"]} if answer.allows else {}
    output: Json
    if event.get("hook_event_name") == "PreToolUse":
        output = {"hookEventName": "PreToolUse", "permissionDecision": behavior, **echo}
        if answer.message:
            output["additionalContext" if echo else "permissionDecisionReason"] = answer.message
    else:
        decision = {"behavior": behavior, **(echo or {"message": answer.message})}
        output = {"hookEventName": "PermissionRequest", "decision": decision}
    return {"hookSpecificOutput": output, **_notes(answer)}


def _codex_plan(event: Json) -> str | None:
    if not event.keys() & {"last_assistant_message", "transcript_path"}:
        raise BadEvent("it is not a Stop event")
    if proposed := _proposed(event.get("last_assistant_message") or ""):
        return proposed
    if not event.get("transcript_path"):
        return None
    return _unanswered_plan(Path(_text(event, "transcript_path")), event.get("turn_id"))


def _unanswered_plan(transcript: Path, turn: str | None) -> str | None:
    """The turn's last plan, unless the user or a hook has spoken since."""
    plan, current = None, turn
    with transcript.open("rb") as lines:
        for payload in map(_payload, lines):
            current, item = payload.get("turn_id") or current, payload.get("item") or {}
            if payload.get("role") == "user" or (turn and current != turn):
                plan = None
            elif str(item.get("type")).lower() == "plan":
                plan = item.get("text") or plan
            elif payload.get("role") == "assistant":
                plan = _proposed("".join(x.get("text", "") for x in payload["content"])) or plan
    return plan


def _payload(line: bytes) -> Json:
    with suppress(ValueError):  # the last line may be half written
        return dict(json.loads(line).get("payload") or {})
    return {}


def _proposed(message: str) -> str | None:
    return next((plan.strip() for plan in reversed(_PROPOSED_PLAN.findall(message))), None)


def _codex_reply(event: Json, answer: Answer) -> Json:
    if answer.allows:
        return _notes(answer)
    block: Json = {"decision": "block", "reason": answer.message}
    if answer.failed and event.get("stop_hook_active"):
        # A block makes Codex go on, so blocking for the same fault again would never end.
        block |= {"continue": False, "stopReason": answer.message}
    return block


def _gemini_plan(event: Json) -> str:
    given = _tool_input(event, "exit_plan_mode")
    name = _text(given, "plan_path" if "plan_path" in given else "plan_filename")
    if not (folder := os.environ.get("GEMINI_PLANS_DIR")):
        raise BadEvent("GEMINI_PLANS_DIR is not set")
    if not (path := Path(folder, name).resolve()).is_relative_to(Path(folder).resolve()):
        raise BadEvent("the plan's file is outside the folder of plans")
    return path.read_text("utf-8")


def _gemini_reply(_: Json, answer: Answer) -> Json:
    if answer.allows:
        return {"decision": "allow", **_notes(answer)}
    return {"decision": "deny", "reason": answer.message}


def _tool_input(event: Json, tool: str) -> Json:
    if event.get("tool_name", tool) != tool:
        raise BadEvent(f"it is about another tool, so the hook's matcher should be {tool}")
    if not isinstance(given := event.get("tool_input"), dict):
        raise BadEvent("it has no tool_input")
    return given


def _text(fields: Json, name: str) -> str:
    if not isinstance(text := fields.get(name), str):
        raise BadEvent(f"it has no text in {name}")
    return text


def _notes(answer: Answer) -> Json:
    return {"systemMessage": answer.message} if answer.allows and answer.message else {}


AGENTS = {
    "claude-code": Agent(_claude_plan, _claude_reply, wait=540),
    "codex": Agent(_codex_plan, _codex_reply, wait=540),
    "gemini": Agent(_gemini_plan, _gemini_reply, wait=40),
}
