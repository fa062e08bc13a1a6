"""A stopwatch for votes that are put to a bot in another process, through each entrance."""

import asyncio
from collections import deque
from dataclasses import dataclass
from time import perf_counter

import psutil

from bot.chat.cards import Colour
from tests.rig.discord.seen import visible_in
from tests.rig.model import UNITS

MODEL_SECONDS = 2
PATIENCE = 120
ADVICE = "of the clerk."
"""How the loopback model's summing-up ends."""

_LOOK_SECONDS = 0.004


@dataclass
class Run:
    """Seconds until the last vote got there. The advice is counted from the last unit's answer."""

    ack: float
    verdict: float
    advice: float
    cpu: float
    refused: int = 0


class Bench:
    def __init__(self, model, pid, server=None):
        self.model, self.process, self.server = model, psutil.Process(pid), server
        self.votes = self.last_answer = 0
        model.answers(**dict.fromkeys(UNITS, self._approve))
        self.pace(MODEL_SECONDS)

    def _approve(self, _):
        self.last_answer = perf_counter()
        return "approve"

    def pace(self, seconds, **others):
        """How long the model takes. The clerk's first look takes half as long."""
        usual = {"clerk": seconds / 2, **dict.fromkeys((*UNITS, "summing_up"), seconds)}
        for name, delay in (usual | others).items():
            self.model.delay(name, delay)

    @property
    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self):
        processes = (self.process, *self.process.children(recursive=True))
        return sum(each.memory_info().rss for each in processes) / 1e6

    def question(self):
        self.votes += 1
        return f"Move the stand-up of team {self.votes} to ten?"


class ChatBench(Bench):
    """Each vote comes from a new person in a new channel."""

    def __init__(self, stage, *bot):
        super().__init__(*bot)
        self.stage, self._people = stage, 0

    def newcomer(self, channel=None):
        self._people += 1
        return self.stage.seat(f"person{self._people}", channel or f"channel{self._people}")

    async def burst(self, size):
        return await self.timed([self.newcomer() for _ in range(size)])

    async def timed(self, seats):
        def until_cards(shows):
            return until_each(
                seats, lambda seat: self.refused(seat) or any(map(shows, self.cards(seat)))
            )

        cpu, started = self.cpu, perf_counter()
        await asyncio.gather(*(seat.command("magi", question=self.question()) for seat in seats))
        verdict = await until_cards(self.has_verdict) - started
        advice = await until_cards(lambda card: ADVICE in card.text) - self.last_answer
        await until_cards(lambda card: len(card.thread) == len(UNITS))
        if self.server:
            await self.server.settle()
        run = Run(max(self.acks), verdict, advice, self.cpu - cpu, sum(map(self.refused, seats)))
        self.model.forget_requests()  # or the stand-ins would grow, and slow down
        self.acks.clear()
        self.forget(seats)
        return run

    def has_verdict(self, card):
        return card.colours == [Colour.BLUE] * len(UNITS)


class SlackBench(ChatBench):
    @property
    def acks(self):
        return self.stage.slack.ack_seconds

    def cards(self, seat):
        return seat.channel.top_level()

    def refused(self, seat):
        return any("try again in" in seen.text.lower() for seen in seat.inbox())

    def forget(self, seats):
        self.stage.slack.calls.clear()
        for seat in seats:
            seat.channel.messages.clear()


class DiscordBench(ChatBench):
    @property
    def acks(self):
        return self.stage.ack_seconds

    def cards(self, seat):
        return visible_in(self.stage.backend, seat.channel.id)

    def refused(self, seat):
        return False

    def forget(self, seats):
        for messages in self.stage.backend.messages.values():
            messages.clear()


class ApiBench(Bench):
    """Each program asks, and waits for the result, which has the verdict and its summing-up."""

    def __init__(self, client, *bot):
        super().__init__(*bot)
        self.client = client

    async def burst(self, size):
        async def vote():
            accepted = await self.client.post("vote", json={"question": self.question()})
            key, ack = (await accepted.json())["id"], perf_counter() - started
            result = await self.client.get("result", params={"id": key, "wait": PATIENCE})
            assert ADVICE in (await result.json())["advice"]
            return ack

        cpu, started = self.cpu, perf_counter()
        acks = await asyncio.gather(*(vote() for _ in range(size)))
        ended = perf_counter()
        self.model.forget_requests()
        return Run(max(acks), ended - started, ended - self.last_answer, self.cpu - cpu)


async def until_each(things, is_done):
    """Return the time at which the last was done."""
    waiting = deque(things)
    async with asyncio.timeout(PATIENCE):
        while waiting:
            if is_done(waiting[0]):
                waiting.popleft()
            else:
                await asyncio.sleep(_LOOK_SECONDS)
    return perf_counter()
