import asyncio
import json
from pathlib import Path

import pytest

from bot.client.address import server_address
from bot.client.interface import Unreachable, until
from core.findings import SetupError
from tests.rig.terminal import run_magi


async def test_commands_print_the_same_from_a_server(remote, model, monkeypatch):
    monkeypatch.setattr("bot.client.remote._PAGE", 1)
    model.answers(balthasar="reject")
    await asyncio.to_thread(Path("notes.txt").write_text, "The cat is called Pen.")
    asked = await run_magi("ask", "Adopt it?", "--file", "notes.txt", "--json")
    decision = json.loads(asked.stdout)
    assert decision["via"] == "ci" and decision["evidence"][0]["read"] == "whole"
    vetoed = await run_magi("ask", "Adopt a dog?", "--critical", "--require-approval")
    assert (asked.exit_code, vetoed.exit_code) == (0, 3)
    why = await run_magi("why", "1", "What would change your mind?", "--unit", "casper", "--json")
    assert [each["unit"] for each in json.loads(why.stdout)["answers"]] == ["CASPER-3"]

    async def outputs():
        commands = [("history",), ("history", "--json"), ("show", decision["key"]), ("show", "9")]
        return [(r.exit_code, r.stdout) for r in [await run_magi(*each) for each in commands]]

    from_server = await outputs()
    monkeypatch.delenv("MAGI_URL")
    assert from_server == await outputs()
    assert [code for code, _ in from_server] == [0, 0, 0, 1]


async def test_what_a_server_cannot_take_is_wrong_usage(remote):
    await asyncio.to_thread(Path("big.log").write_text, "x" * 5_000_000)
    for args, cause in [
        (("ask", "Go?", "--file", "big.log"), "larger than"),
        (("ask", "x" * 3000), "2"),
        (("history", "--workspace", "T1"), "one channel"),
    ]:
        result = await run_magi(*args)
        assert result.exit_code == 2 and cause in result.stderr


async def test_a_dead_server_is_named(dead_server):
    result = await run_magi("ask", "Go?")
    assert result.exit_code == 1 and "cannot be reached" in result.stderr


@pytest.mark.parametrize(
    ("url", "token"),
    [("magi.example.com", "t"), ("http://me:secret@a", "t"), ("http://a", ""), ("http://a", "é")],
)
def test_a_bad_address_is_refused(url, token, monkeypatch):
    monkeypatch.setenv("MAGI_URL", url)
    monkeypatch.setenv("MAGI_TOKEN", token)
    with pytest.raises(SetupError):
        server_address()


async def test_a_wait_outlasts_a_restart(monkeypatch):
    monkeypatch.setattr("bot.client.interface._PAUSE", 0)
    answers = [{"ready": False}, None, None, {"ready": True}, None]

    async def read(_):
        if (answer := answers.pop(0)) is None:
            raise Unreachable
        return answer

    assert await until(read, lambda each: each["ready"], 60) == {"ready": True}
    with pytest.raises(Unreachable):
        await until(read, bool, 0)
