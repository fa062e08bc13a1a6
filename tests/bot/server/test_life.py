"""Starting and stopping in this process, where Discord's stand-in can take part."""

import asyncio
import logging
import re
import socket

import pytest

from bot.app import open_magi
from bot.chat.adapter import Unreachable
from bot.discord.adapter import DiscordAdapter
from bot.flows.catalogue import catalogue
from bot.platforms import Platforms
from bot.server import life
from bot.settings import load_settings
from bot.slack.adapter import SlackAdapter
from core.findings import SetupError
from core.llm.pool import Models
from core.service.health import open_jobs
from tests.rig.api import Api
from tests.rig.discord.stage import TOKEN, DiscordStage
from tests.rig.slack.stage import SlackStage
from tests.rig.terminal import run_magi


@pytest.fixture
def stop(monkeypatch):
    stop = asyncio.Event()
    monkeypatch.setattr(life, "_stop_on_signals", lambda: stop)
    return stop


@pytest.fixture
async def slack(monkeypatch, migrated_home):
    async with SlackStage() as stage:
        for name, value in (stage.slack.env() | {"MAGI_MODEL": "stub", "MAGI_PORT": "0"}).items():
            monkeypatch.setenv(name, value)
        yield stage


async def serve():
    await life.serve(load_settings(), Platforms.from_environment())


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-1"}, "SLACK_APP_TOKEN"),
        ({"SLACK_APP_TOKEN": "xapp-1"}, "SLACK_BOT_TOKEN is not set"),
        ({"MAGI_PORT": "eighty"}, "MAGI_PORT"),
    ],
)
async def test_what_is_missing_is_named_before_anything_starts(env, named, tmp_path):
    result = await run_magi("serve", env=env)
    assert result.exit_code == 2 and named in result.stderr and not (tmp_path / "home").exists()


async def test_one_process_serves_both_platforms(slack, stop, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    async with DiscordStage() as discord, asyncio.TaskGroup() as tasks:
        serving = tasks.create_task(serve())
        while "Ready on Slack and Discord" not in caplog.text:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        slack.catalogue = discord.catalogue = catalogue(load_settings())
        for stage in (slack, discord):
            await stage.seat("alice").command("magi", question="Adopt a cat?")
        stop.set()
        await serving
        assert [len(stage.messages()[0].thread) for stage in (slack, discord)] == [3, 3]


async def test_a_taken_port_is_explained(slack, stop, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("MAGI_PORT", str(taken.getsockname()[1]))
        with pytest.raises(SetupError, match=r"already in use.*MAGI_PORT"):
            await serve()


async def test_a_refused_token_ends_the_start(slack, stop, monkeypatch):
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-revoked")
    with pytest.raises(SetupError, match="Slack refused SLACK_APP_TOKEN"):
        await serve()


async def test_the_model_loads_before_connecting_and_a_signal_cuts_it_short(
    slack, stop, monkeypatch
):
    async def load_for_ever(*_):
        stop.set()
        await asyncio.Future()

    monkeypatch.setattr(Models, "start", load_for_ever)
    await serve()
    assert not slack.slack.calls


async def logged(caplog, text):
    while text not in caplog.text:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    return re.search(r"Listening on (\S+), port (\d+)", caplog.text).expand(r"http://\1:\2")


@pytest.mark.parametrize("comes_back", [True, False])
async def test_a_platform_that_is_down_stops_nothing_and_its_cards_wait(
    slack, stop, monkeypatch, caplog, comes_back
):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setattr("bot.server.connections.RETRY_PAUSES", (0.01,))
    back, start = asyncio.Event(), SlackAdapter.start

    async def start_once_back(adapter):
        if not back.is_set():
            raise Unreachable("Slack did not answer.")
        await start(adapter)

    monkeypatch.setattr(SlackAdapter, "start", start_once_back)
    channel = slack.slack.world.channel("general", "home")
    scope = ("--platform", "slack", "--workspace", channel.team, "--channel", channel.id)
    secret = (await run_magi("token", "create", "ci", *scope)).stdout.strip()
    async with DiscordStage(), asyncio.TaskGroup() as tasks:
        tasks.create_task(serve())
        url = await logged(caplog, "Ready on Discord,")
        async with Api(None, url).client(secret) as ci:
            health = (await ci.get(f"{url}/healthz")).json()
            assert (health["status"], health["slack"], health["discord"]) == ("degraded", 0, 1)
            assert (await ci.vote())["state"] == "decided" and not slack.messages()
            if comes_back:
                back.set()
                await logged(caplog, "Slack has answered")
        stop.set()
    assert len(slack.messages()) == comes_back
    async with open_magi(load_settings()) as magi:
        assert await open_jobs(magi.ledger) == (not comes_back)


async def test_the_process_ends_when_its_last_platform_is_dead(slack, stop, monkeypatch, caplog):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    caplog.set_level(logging.INFO)
    slacks_end = asyncio.Future()

    async def at_once(_):
        return "Its token was reset."

    monkeypatch.setattr(DiscordAdapter, "ended", at_once)
    monkeypatch.setattr(SlackAdapter, "ended", lambda _: slacks_end)
    async with DiscordStage():
        serving = asyncio.create_task(serve())
        await logged(caplog, "Ready on")
        assert "Discord is lost for good. Its token was reset." in caplog.text
        assert not serving.done()
        slacks_end.set_result("The app was removed.")
        with pytest.raises(SetupError, match=r"No platform is left.*The app was removed"):
            await serving
