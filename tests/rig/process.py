"""The real `magi` command in a process of its own, against the loopback Slack and model."""

import asyncio
import os
import re
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings

PATIENCE = 90
_MAGI = (sys.executable, "-c", "from bot.cli.main import main; main()")
_OUR_SETTINGS = ("MAGI_", "SLACK_", "DISCORD_", "OPENAI_")


@dataclass
class Finished:
    code: int
    stdout: str
    stderr: str


async def _spawn(args, env, **streams):
    """It sees no settings but `env`, and runs in MAGI_HOME's parent, where there is no `.env`."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_OUR_SETTINGS)}
    return await asyncio.create_subprocess_exec(
        *_MAGI,
        *args,
        env=inherited | {name: str(value) for name, value in env.items()},
        cwd=env["MAGI_HOME"].parent,
        stdin=asyncio.subprocess.DEVNULL,
        **streams,
    )


class Server:
    """`magi serve`, which can be started again after it has ended. An async context manager.

    `stage` is a SlackStage that is never connected in this process. Several servers may share
    one. Its seats' actions return at the ack, and `stage.slack.until` waits for the rest.
    """

    def __init__(self, stage, model, home, **env):
        self.stage, self.model = stage, model
        self.env = {**model.env, **stage.slack.env(), "MAGI_HOME": home, "MAGI_PORT": 0, **env}
        self.log = ""
        """All that it has written, over every start."""
        self.process = self.url = self._reader = None
        self._written = asyncio.Event()
        stage.catalogue = catalogue(ChatSettings(_env_file=None))

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self.process.pid

    async def start(self, **env):
        """Return once it is ready. Settings given here stay for later starts."""
        self.env |= env
        since = len(self.log)
        streams = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
        self.process = await _spawn(["serve"], self.env, **streams)
        self._reader = asyncio.create_task(self._read())
        try:
            port = (await self.logged(r"Listening on \S+ port (\d+)", since))[1]
            self.url = f"http://127.0.0.1:{port}"
            self.stage.slack.events_url = f"{self.url}/slack/events"
            await self.logged("Ready on", since)
        except BaseException:
            await self.kill()
            raise
        return self

    def send(self, number):
        self.process.send_signal(number)

    async def exited(self):
        """Wait for the end, and return the exit code."""
        async with asyncio.timeout(PATIENCE):
            await self._reader
            return await self.process.wait()

    async def stop(self, number=signal.SIGTERM):
        self.send(number)
        return await self.exited()

    async def kill(self):
        """kill -9."""
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.exited()

    async def restart(self, **env):
        await self.kill()
        await self.start(**env)

    async def logged(self, pattern, since=0):
        """Wait for the pattern to appear in the log, and return the match."""
        async with asyncio.timeout(PATIENCE):
            while not (match := re.compile(pattern).search(self.log, since)):
                assert not self._reader.done(), f"ended without logging {pattern!r}:\n{self.log}"
                self._written.clear()
                await self._written.wait()
        return match

    async def get(self, path):
        """Return the status and the text."""
        async with aiohttp.request("GET", self.url + path) as response:
            return response.status, await response.text()

    async def metric(self, sample):
        """A sample such as `magi_connected{platform="slack"}`, or 0 if there is none."""
        found = re.search(rf"^{re.escape(sample)} (\S+)$", (await self.get("/metrics"))[1], re.M)
        return float(found[1]) if found else 0

    async def settle(self, open_jobs=0):
        """Wait until no more jobs than these are open."""
        async with asyncio.timeout(PATIENCE):
            while await self.metric("magi_open_jobs") > open_jobs:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def run(self, *args, **env):
        """Run another `magi` command with the same settings."""
        streams = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        process = await _spawn(args, self.env | env, **streams)
        try:
            async with asyncio.timeout(PATIENCE):
                stdout, stderr = await process.communicate()
        finally:
            with suppress(ProcessLookupError):
                process.kill()
        return Finished(process.returncode, stdout.decode(), stderr.decode())

    async def _read(self):
        async for line in self.process.stdout:
            self.log += line.decode()
            self._written.set()
        self._written.set()
