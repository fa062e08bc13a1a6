"""A coding agent: its hook, and its way through a review with the official MCP client."""

import asyncio
import json

from tests.rig.terminal import run_magi
from tests.scenarios.plans import JSON


async def run_hook(agent, event, wait=0):
    given = event if isinstance(event, bytes) else json.dumps(event)
    result = await run_magi("gate", agent, "--wait", str(wait), input=given)
    assert result.exit_code == 0
    return json.loads(result.stdout or "{}")


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def mend_revise_and_hear_the_approval(client, team):
    vague = [task | {"doneWhen": "Works well"} for task in JSON["tasks"]]
    problems = await refusal(client, "plan_submit", plan=JSON | {"tasks": vague})
    assert "tasks[0].doneWhen" in problems and "tasks[1].doneWhen" in problems

    sent = await use(client, "plan_submit", plan=JSON)
    assert JSON["goal"]["statement"] in sent["text"] and "plan_wait" in sent["next"]
    await team.settle()
    (card,) = team.messages()
    await team.bob.fill(card, "Request changes", reason="No rollback")
    status = await use(client, "plan_wait", key=sent["key"])
    assert status["objections"][0]["reason"] == "No rollback" and "plan_submit" in status["next"]

    revised = await use(client, "plan_submit", plan=JSON | {"confidence": "low"}, key=sent["key"])
    assert (revised["revision"], revised["waiting"]) == (2, True)
    waiting = asyncio.create_task(use(client, "plan_wait", key=sent["key"]))
    await team.settle()
    await team.bob.click(card, "Approve")
    assert (await waiting)["state"] == "approved" and len(team.messages()) == 1
