"""A bot in its own process, the loopback Slack and model around it, and a stopwatch."""

import asyncio
import os
import sys
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from bot.chat.cards import Colour
from tests.rig.model import UNITS, LoopbackModel
from tests.rig.process import Server
from tests.rig.slack.stage import SlackStage

ROOT = Path(__file__).parent.parent
MODEL_SECONDS = 2
NO_LIMITS = {"MAGI_PERSON_HOURLY_LIMIT": 0, "MAGI_WORKSPACE_HOURLY_LIMIT": 0}
PATIENCE = 120


@dataclass
class Burst:
    last_card: float
    slowest_ack: float
    finished: int
    refused: int
    cpu: float
    """Seconds that the bot's process used."""


class Bench:
    def __init__(self, stage, model, pid):
        self.stage, self.slack, self.model = stage, stage.slack, model
        self.process = psutil.Process(pid)
        self._people = 0
        self.pace(1, *[MODEL_SECONDS] * 3)

    def pace(self, clerk, *units):
        for name, seconds in zip(("clerk", *UNITS), (clerk, *units), strict=True):
            self.model.delay(name, seconds)

    def newcomer(self, channel=None):
        """Someone who has asked nothing yet, by default in a channel of their own."""
        self._people += 1
        return self.stage.seat(f"person{self._people}", channel or f"channel{self._people}")

    async def vote(self, shows=None, seat=None):
        """Seconds from the command until the card is final, or shows something else."""
        seat = seat or self.newcomer()
        seat.channel.messages.clear()
        started = perf_counter()
        await _ask(seat)
        await self.slack.until(lambda: any(map(shows or _is_final, seat.channel.top_level())))
        seconds = perf_counter() - started
        await self._until_each([seat], _has_thread)
        return seconds

    async def burst(self, size):
        seats = [self.newcomer() for _ in range(size)]
        self.slack.ack_seconds.clear()
        cpu, started = self.cpu, perf_counter()
        await asyncio.gather(*map(_ask, seats))  # raises if an ack takes over 3 s
        await self._until_each(seats, lambda seat: _is_refused(seat) or _has_final_card(seat))
        last_card = perf_counter() - started
        await self._until_each(seats, lambda seat: _is_refused(seat) or _has_thread(seat))
        finished, refused = sum(map(_has_final_card, seats)), sum(map(_is_refused, seats))
        self._forget(seats)
        return Burst(last_card, max(self.slack.ack_seconds), finished, refused, self.cpu - cpu)

    async def answer_time(self, seat, command, **options):
        """Seconds from a command until its private answer."""
        answers, started = len(seat.inbox()), perf_counter()
        await seat.command(command, **options)
        await self.slack.until(lambda: len(seat.inbox()) > answers)
        return perf_counter() - started

    @property
    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self):
        processes = (self.process, *self.process.children(recursive=True))
        return sum(each.memory_info().rss for each in processes) / 1e6

    async def _until_each(self, seats, is_done):
        waiting = deque(seats)

        def all_done():
            while waiting and is_done(waiting[0]):
                waiting.popleft()
            return not waiting

        await self.slack.until(all_done, PATIENCE)

    def _forget(self, seats):
        """Or the stand-ins would grow, and slow down."""
        self.model.forget_requests()
        self.slack.calls.clear()
        for seat in seats:
            seat.channel.messages.clear()


@asynccontextmanager
async def magi(prepare=None, **settings):
    """`magi serve` on a new SQLite ledger, which `prepare` may fill first."""
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        async with SlackStage() as stage, LoopbackModel() as model:
            if prepare:
                await prepare(home, stage.slack.world)
            async with Server(stage, model, home, **settings) as server:
                bench = Bench(stage, model, server.pid)
                bench.server = server
                yield bench
                assert " ERROR" not in server.log, server.log


@asynccontextmanager
async def bare_script():
    async with SlackStage() as stage, LoopbackModel() as model:
        env = {"PATH": os.defpath, **model.env, **stage.slack.env()}
        script = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.bare_bot"),
            env=env,
            cwd=ROOT,
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            await stage.slack.until(lambda: stage.slack.sockets)
            yield Bench(stage, model, script.pid)
        finally:
            script.kill()
            await script.wait()


async def _ask(seat):
    await seat.type(f"/magi Move the stand-up of {seat.user.name}'s team to ten?")


def _is_final(card):
    return card.colours == [Colour.BLUE] * 3


def _has_final_card(seat):
    return any(map(_is_final, seat.channel.top_level()))


def _has_thread(seat):
    return len(seat.channel.messages) == 1 + len(UNITS)


def _is_refused(seat):
    return any("try again in" in seen.text.lower() for seen in seat.inbox())
