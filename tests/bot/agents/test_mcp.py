import json
import subprocess
from pathlib import Path

import pytest
from mcp import Client

from bot.api.guard import BODY_LIMIT
from bot.app import open_standalone
from bot.client.local import LocalClient
from bot.mcp.tools import build_server
from bot.settings import load_settings
from core.council.new_decisions import Asked
from core.council.polls import PollTerms
from core.service.caller import Operator
from core.service.votes.vote_run import deliberate
from tests.rig.agent import refusal, use
from tests.rig.terminal import COMMAND
from tests.scenarios.plans import JSON


async def test_the_tools_work_alone_on_the_ledger(settings, model, tmp_path):
    async with open_standalone(load_settings()) as magi:
        server = build_server(lambda: LocalClient(magi, Operator()), tmp_path / "texts")
        async with Client(server, mode="legacy") as client:
            model.hold("casper")
            running = await use(client, "magi_vote", question="Adopt a cat?", wait=0)
            assert "magi_wait" in running["next"]
            model.release("casper")
            assert (await use(client, "magi_wait", key=running["key"]))["verdict"] == "APPROVE"
            assert len((await use(client, "magi_history"))["summary"]) == 1
            assert (await use(client, "magi_history", key="1"))["decision"]["key"] == running["key"]

            plan = await use(client, "plan_submit", **JSON)
            assert plan["council"]["verdict"] == "APPROVE" and "No channel" in plan["next"]
            assert (await use(client, "plan_submit", text=json.dumps(JSON)))["key"] == plan["key"]

            await use(client, "magi_personas", action="export")
            assert Path("texts/casper.md").exists()  # noqa: ASYNC240
            assert "already has" in await refusal(client, "magi_personas", action="export")
            assert "not contxt" in await refusal(client, "magi_vote", question="Go?", contxt="x")
            assert "question: " in await refusal(client, "magi_vote", question="x" * 3000)
            assert "either plan or text" in await refusal(client, "plan_submit")

            schemas = [tool.input_schema for tool in (await client.list_tools()).tools]
            assert "doneWhen" in str(schemas) and "$ref" not in str(schemas)
            prompt = await client.get_prompt("method", {"task": "Move the wiki"})
            assert prompt.messages[0].content.text.endswith("Move the wiki")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "magi.example.com"}, 200),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "rebound.example.com", "Origin": "http://rebound.example.com"}, 403),
    ],
)
async def test_mcp_takes_a_token_and_no_web_page(api, headers, status):
    program, ping = await api.program(), {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    response = await program.post(f"{api.url}/mcp", json=ping, headers=headers)
    assert response.status_code == status


async def test_mcp_refuses_a_long_body_of_no_stated_length(api):
    async def body():
        yield b" " * (BODY_LIMIT + 1)

    program, headers = await api.program(), {"Content-Type": "application/json"}
    response = await program.post(f"{api.url}/mcp", content=body(), headers=headers)
    assert response.status_code == 413


@pytest.mark.slow
def test_a_signal_ends_the_stdio_server_while_its_input_is_open(migrated_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "mcp"], bufsize=0, **pipes) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        assert json.loads(process.stdout.readline())["result"] == {}
        process.terminate()
        assert process.wait(30) != 0


async def test_an_open_poll_hides_its_verdict_from_agents(settings, model, tmp_path):
    async with open_standalone(load_settings()) as magi:
        poll = await magi.votes.ask(Operator(), Asked("Adopt a cat?", poll=PollTerms()))
        assert (await deliberate(magi.context, poll.key)).verdict == "APPROVE"
        server = build_server(lambda: LocalClient(magi, Operator()), tmp_path)
        async with Client(server, mode="legacy") as client:
            waited = await use(client, "magi_wait", key=poll.key, wait=0)
            history = await use(client, "magi_history")

    assert "The team is voting" in waited["next"]
    assert (waited["verdict"], waited["opinions"]) == (None, [])
    assert history["summary"][0]["verdict"] is None
