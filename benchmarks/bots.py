"""Starting a bot in its own process, with the loopback platform and model around it."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from unittest.mock import patch

import aiohttp
from discord.http import Route

from benchmarks.bare_bot import QUESTION
from benchmarks.bench import ApiBench, DiscordBench, SlackBench
from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings
from tests.rig.discord.loopback import LoopbackStage
from tests.rig.model import UNITS, LoopbackModel
from tests.rig.postgres import new_database
from tests.rig.process import Server
from tests.rig.slack.stage import SlackStage

ROOT = Path(__file__).parent.parent
NO_LIMITS = {"MAGI_PERSON_HOURLY_LIMIT": 0, "MAGI_WORKSPACE_HOURLY_LIMIT": 0}
HIGH_LIMITS = dict.fromkeys(NO_LIMITS, 1_000_000)
"""Every request is counted, as it is by default, and none is refused."""

_CATALOGUE = catalogue(ChatSettings(_env_file=None))


@asynccontextmanager
async def on_slack(prepare=None, **settings):
    """`magi serve` on a new ledger, which `prepare` may fill first."""
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        async with SlackStage() as stage, LoopbackModel() as model:
            if prepare:
                await prepare(home, stage.slack.world)
            async with Server(stage, model, home, **settings) as server:
                yield SlackBench(stage, model, server.pid, server)
                assert " ERROR" not in server.log, server.log


@asynccontextmanager
async def on_postgres(**settings):
    async with new_database() as url, on_slack(MAGI_DATABASE_URL=url, **settings) as bench:
        yield bench


@asynccontextmanager
async def through_api(**settings):
    """The token is the terminal's, so no card is drawn."""
    async with on_slack(**settings) as bench, api_client(bench.server) as client:
        yield ApiBench(client, bench.model, bench.server.pid)


@asynccontextmanager
async def api_client(server):
    secret = (await server.run("token", "create", "ci")).stdout.strip()
    async with aiohttp.ClientSession(
        f"{server.url}/magi/api/",
        headers={"Authorization": f"Bearer {secret}"},
        connector=aiohttp.TCPConnector(limit=0),
    ) as client:
        yield client


class _TimedDiscord(LoopbackStage):
    def __init__(self):
        super().__init__()
        self.catalogue, self.ack_seconds = _CATALOGUE, []

    async def _rest(self, request):
        if request.path.endswith("/callback"):
            sent = self.api.deadlines[request.path.split("/")[-3]] - 3
            self.ack_seconds.append(monotonic() - sent)
        return await super()._rest(request)


@asynccontextmanager
async def on_discord(**settings):
    """No setting names Discord's address, so the process is told it before `magi` starts."""
    async with _TimedDiscord() as stage:
        stage.channel("general")
        code = f"import discord.http; discord.http.Route.BASE = {Route.BASE!r}"
        command = (sys.executable, "-c", f"{code}; from bot.cli.main import main; main()")
        with patch("tests.rig.process._MAGI", command):
            async with on_slack(DISCORD_TOKEN=stage.token, **settings) as bench:
                yield DiscordBench(stage, bench.model, bench.server.pid, bench.server)


@asynccontextmanager
async def bare_script(magi):
    """It learns its requests from one vote that is put to `magi`."""
    await magi.newcomer().command("magi", question=QUESTION)
    await magi.server.settle()
    requests = {name: magi.model.requests(name)[-1] for name in ("clerk", *UNITS, "summing_up")}
    async with SlackStage() as stage, LoopbackModel() as model:
        stage.catalogue = _CATALOGUE
        env = {"PATH": os.defpath, **model.env, **stage.slack.env()}
        script = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.bare_bot"),
            env=env,
            cwd=ROOT,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            script.stdin.write(json.dumps(requests).encode())
            script.stdin.close()
            await stage.slack.until(lambda: stage.slack.sockets, 90)
            yield SlackBench(stage, model, script.pid)
        finally:
            script.kill()
            await script.wait()
