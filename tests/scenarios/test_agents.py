"""A coding agent or a pipeline, and the people who sign off its plans."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from tests.rig.agent import mend_revise_and_hear_the_approval, run_hook
from tests.rig.api import serving_api
from tests.rig.team import slack_only
from tests.rig.terminal import COMMAND, run_magi
from tests.scenarios.plans import JSON, MARKDOWN
from tests.scenarios.test_programs import both, token_from_chat

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
async def server(team, monkeypatch):
    async with serving_api(team.bot.magi) as api:
        monkeypatch.setenv("MAGI_URL", api.url)
        monkeypatch.setenv("MAGI_TOKEN", await token_from_chat(team, owner=team.alice.id))
        yield


@both
async def test_an_agent_gets_its_plan_signed_off_over_http(team):
    url, token = os.environ["MAGI_URL"], os.environ["MAGI_TOKEN"]
    async with Client(f"{url}/mcp", auth=BearerAuth(token)) as client:
        await mend_revise_and_hear_the_approval(client, team)


@both
async def test_an_agent_gets_its_plan_signed_off_over_stdio(team):
    env = {name: os.environ[name] for name in ("MAGI_URL", "MAGI_TOKEN")}
    process = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=env)
    async with Client(process) as client:
        await mend_revise_and_hear_the_approval(client, team)


@pytest.fixture
def present(team):
    async def present(plan, session="one"):
        event = {"session_id": session, "tool_name": "ExitPlanMode", "tool_input": {"plan": plan}}
        reply = await run_hook("claude-code", event)
        await team.settle()
        return reply["hookSpecificOutput"]["decision"] | {"notes": reply.get("systemMessage")}

    return present


@slack_only
async def test_the_gate_holds_an_agent_until_its_revision_is_signed_off(team, present):
    ordinary = "## Context\nLogin is slow.\n## Steps\n1. Add a cache\n2. Test it\n## Files\n- a.py"
    advice = (await present(ordinary))["message"]
    assert "## Non-goals" in advice and len(advice) < 3000 and team.messages() == []

    assert "timed out" in (await present(json.dumps(JSON)))["message"]
    (card,) = team.messages()
    await team.bob.fill(card, "Request changes", reason="No rollback")
    assert "No rollback" in (await present(json.dumps(JSON)))["message"]

    revised = json.dumps(JSON | {"confidence": "low"})
    assert "revision 2: waiting" in (await present(revised))["message"]
    await team.bob.fill(card, "Approve with a note", note="On a Sunday")
    for session in ("one", "another"):
        allowed = await present(revised, session)
        assert "On a Sunday" in allowed.pop("notes")
        assert allowed == {"behavior": "allow", "updatedInput": {"plan": revised}}
    assert len(team.messages()) == 1

    other = JSON | {"goal": JSON["goal"] | {"statement": "The archive runs on PostgreSQL too."}}
    assert (await present(json.dumps(other)))["behavior"] == "deny"
    assert len(team.messages()) == 2


@slack_only
async def test_a_pipeline_reads_the_sign_off_from_the_exit_code(team):
    Path("plan.md").write_text(MARKDOWN, "utf-8")  # noqa: ASYNC240
    sent = await run_magi("plan", "submit", "plan.md", "--wait", "0", "--json")
    key = json.loads(sent.stdout)["key"]
    assert sent.exit_code == 4
    await team.settle()
    (card,) = team.messages()

    await team.bob.fill(card, "Request changes", reason="No rollback")
    objected = await run_magi("plan", "status", key, "--wait", "30")
    assert objected.exit_code == 3 and "No rollback" in objected.stdout
    assert (await run_magi("plan", "status", key)).exit_code == 0

    await team.bob.click(card, "Approve")
    assert (await run_magi("plan", "submit", "plan.md", "--wait", "30")).exit_code == 0
    assert "signed off" in (await run_magi("show", key)).stdout


@slack_only
async def test_an_agent_neither_undoes_a_revision_nor_adds_to_an_approved_plan(team, present):
    await present(MARKDOWN)
    (card,) = team.messages()
    await team.bob.fill(card, "Revise", constraints="hard: No downtime at all")
    await team.admin.click(card, "Approve")
    theirs = (await present(MARKDOWN))["message"].partition("\n\n")[2]
    assert "No downtime at all" in theirs and (await present(theirs))["behavior"] == "allow"
    assert (await present(f"# And mail the customers\n{theirs}"))["behavior"] == "deny"
    assert "Signed off" not in card.headline


@slack_only
async def test_a_pipeline_does_not_pass_on_the_approval_of_another_revision(team):
    running = asyncio.create_task(run_magi("plan", "submit", "-", "--wait", "30", input=MARKDOWN))
    await team.stage.slack.until(team.messages)
    await team.settle()
    (card,) = team.messages()
    await team.bob.fill(card, "Revise", constraints="hard: No downtime at all")
    await team.admin.click(card, "Approve")
    result = await running
    assert result.exit_code == 3 and "Someone has revised" in result.stderr
