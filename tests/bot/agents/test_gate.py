import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.gate.agents import AGENTS, Answer, BadEvent
from tests.bot.cli.test_main import HEAVY
from tests.rig.agent import run_hook
from tests.scenarios.plans import MARKDOWN

CLAUDE = {"tool_name": "ExitPlanMode", "tool_input": {"plan": "P", "planFilePath": "p.md"}}
SAID = {"role": "assistant", "content": [{"text": "<proposed_plan>\nP\n</proposed_plan>"}]}
ITEM = {"turn_id": "2", "item": {"type": "Plan", "text": "P"}}
YES, NOTE, NO = Answer(True), Answer(True, "M"), Answer(False, "M")


def denial(reply):
    if decision := reply.get("hookSpecificOutput", {}).get("decision"):
        assert decision["behavior"] == "deny"
        return decision["message"]
    assert reply["decision"] in ("block", "deny")
    return reply["reason"]


@pytest.mark.parametrize(
    ("agent", "event", "answer", "reply"),
    [
        ("codex", {}, YES, {}),
        ("codex", {}, NOTE, {"systemMessage": "M"}),
        ("codex", {"stop_hook_active": True}, NO, {"decision": "block", "reason": "M"}),
        (
            "codex",
            {"stop_hook_active": True},
            Answer(False, "M", failed=True),
            {"decision": "block", "reason": "M", "continue": False, "stopReason": "M"},
        ),
        ("gemini", {}, YES, {"decision": "allow"}),
        ("gemini", {}, NOTE, {"decision": "allow", "systemMessage": "M"}),
        ("gemini", {}, NO, {"decision": "deny", "reason": "M"}),
    ],
)
def test_a_reply_is_in_the_agent_s_format(agent, event, answer, reply):
    assert AGENTS[agent].reply(event, answer) == reply


def test_claude_s_other_event_carries_the_notes():
    event, reply = CLAUDE | {"hook_event_name": "PreToolUse"}, AGENTS["claude-code"].reply
    assert reply(event, NOTE)["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": CLAUDE["tool_input"],
        "additionalContext": "M",
    }
    assert reply(event, NO)["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "M",
    }


@pytest.mark.parametrize(
    ("payloads", "plan"),
    [
        ([{"turn_id": "2"}, {"role": "user"}, SAID], "P"),
        ([ITEM], "P"),
        ([{"turn_id": "1"}, SAID, {"turn_id": "2"}], None),
        ([{"turn_id": "1"}, SAID], None),
        ([ITEM, {"role": "user"}], None),
    ],
)
def test_codex_s_plan_is_the_unanswered_one_of_this_turn(payloads, plan):
    lines = [json.dumps({"payload": each}) for each in payloads]
    Path("t.jsonl").write_text("\n".join([*lines, '{"half']))
    event = {"turn_id": "2", "transcript_path": "t.jsonl", "last_assistant_message": "Done."}
    assert AGENTS["codex"].plan_of(event) == plan


@given(st.text("a<>/\n計 ").filter(str.strip))
def test_codex_s_last_proposal_is_taken_whole(plan):
    message = f"I use a <proposed_plan> block.\n<proposed_plan>{plan}</proposed_plan>"
    assert AGENTS["codex"].plan_of({"last_assistant_message": message}) == plan.strip()


def test_gemini_s_plan_comes_only_from_its_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("GEMINI_PLANS_DIR", str(tmp_path))
    Path("p.md").write_text("P")
    assert AGENTS["gemini"].plan_of({"tool_input": {"plan_filename": "p.md"}}) == "P"
    with pytest.raises(BadEvent):
        AGENTS["gemini"].plan_of({"tool_input": {"plan_filename": "../p.md"}})


@pytest.mark.parametrize("agent", AGENTS)
async def test_input_that_cannot_be_used_is_denied(agent):
    wrong = {"tool_input": {"plan": 1, "plan_filename": 1}, "transcript_path": "missing"}
    for event in (b"", b"\xff", b"[]", b"{}", b"[" * 100_000, wrong):
        assert "Do not start" in denial(await run_hook(agent, event))


async def test_a_denial_names_its_cause(api, monkeypatch):
    assert "are not set" in denial(await run_hook("claude-code", CLAUDE))
    assert "--wait" in denial(await run_hook("claude-code", CLAUDE, wait="soon"))
    monkeypatch.setenv("MAGI_URL", api.url)
    monkeypatch.setenv("MAGI_TOKEN", "magi_wrong")
    assert "MAGI_TOKEN was refused" in denial(await run_hook("claude-code", CLAUDE))


def test_the_hook_denies_for_a_dead_server_and_loads_little(dead_server):
    result = subprocess.run(
        [sys.executable, "-c", "from bot.cli.entry import main; main()", "gate", "claude-code"],
        input=json.dumps(CLAUDE),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {row.rpartition("|")[2].strip() for row in result.stderr.splitlines()}
    assert "cannot be reached" in denial(json.loads(result.stdout))
    assert "httpx2" in imported and not imported & {*HEAVY, "pydantic", "typer", "rich"}


async def test_a_plan_whose_file_changed_during_the_wait_is_denied(monkeypatch):
    async def approved(*_):
        await asyncio.to_thread(Path("p.md").write_text, "Another")
        return YES

    monkeypatch.setattr("bot.gate.hook._review", approved)
    await asyncio.to_thread(Path("p.md").write_text, "P")
    reply = await run_hook("claude-code", {"tool_input": {"planFilePath": "p.md"}})
    assert "has changed" in denial(reply)


async def test_a_token_whose_channel_is_out_of_reach_is_told_so(remote):
    reply = await run_hook("claude-code", {"tool_input": {"plan": MARKDOWN}})
    assert "nobody can see" in denial(reply)
