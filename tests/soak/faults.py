"""Slack, Discord and a model that fail now and then, in ways that pass."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random

from aiohttp import web

from tests.rig import model as replies
from tests.rig.discord.loopback import LoopbackStage
from tests.rig.slack.faults import Fault
from tests.rig.slack.server import ACK_LIMIT, LoopbackSlack
from tests.soak.channels import channels_in, marker_of

OPTIONS = ("Red", "Green", "Blue")

_FAULT_RATE, _OUTAGE_RATE, _SLOW_RATE = 0.04, 0.001, 0.2
_OUTAGE_SECONDS, _SLOWEST = 2, 0.3
_PLATFORM_FAULTS = {
    "server error": {"status": 500},
    "unavailable": {"status": 503},
    "rate limit": {"status": 429, "retry_after": 1},
    "dropped before it was taken": {"drop": True},
    "dropped after it was taken": {"drop": True, "taken": True},
    "server error after it was taken": {"status": 500, "taken": True},
}
_MODEL_FAULTS = (
    replies.error(500, "Try again."),
    replies.error(429, "Slow down."),
    "Words, and no JSON.",
    replies.Completion('{"analysis": "It breaks o', finish_reason="length"),
)


class Unacknowledged(Exception):
    """The platform tells the person that the bot did not respond."""


class Weather:
    """Decides what each call to a platform meets."""

    def __init__(self, seed):
        self.counts = Counter()
        self.calm = False
        self.after_write = lambda: None
        """Called when a platform has taken a message, before the bot hears of that."""
        self._chance, self._down_until = Random(f"{seed} platforms"), Counter()

    def fault(self, platform):
        if self.calm:
            return None
        if self._chance.random() < _OUTAGE_RATE:
            self.counts["outage"] += 1
            self._down_until[platform] = time.monotonic() + _OUTAGE_SECONDS
        if time.monotonic() < self._down_until[platform]:
            return Fault(status=503)
        if self._chance.random() >= _FAULT_RATE:
            return None
        self.counts[name := self._chance.choice(list(_PLATFORM_FAULTS))] += 1
        return Fault(**_PLATFORM_FAULTS[name])

    async def answering(self, wrote):
        if wrote:
            self.after_write()
        if self._chance.random() < _SLOW_RATE:
            await asyncio.sleep(self._chance.uniform(0, _SLOWEST))


class FaultySlack(LoopbackSlack):
    def __init__(self, weather):
        super().__init__()
        self._weather = weather

    @property
    def connected(self):
        return bool(self.sockets)

    async def hang_up(self):
        await self.sockets[0].close()

    async def deliver(self, *delivery):
        try:
            return await super().deliver(*delivery)
        except (AssertionError, ConnectionError):
            raise Unacknowledged from None

    async def _answer(self, request, method, *call):
        response = await super()._answer(request, method, *call)
        await self._weather.answering(wrote=method.startswith(("chat.", "files.complete")))
        return response

    def _fault(self, method):
        fault = self._weather.fault("slack")
        return Fault(status=500) if fault and method in ("socket", "upload") else fault


class FaultyDiscord(LoopbackStage):
    def __init__(self, weather):
        super().__init__()
        self._weather = weather

    async def __aexit__(self, *failure):
        # A response may be late on a busy machine, and is sent again if its answer was lost.
        self.api.mistakes = [
            each
            for each in self.api.mistakes
            if "took over three seconds" not in each and "already been acknowledged" not in each
        ]
        await super().__aexit__(*failure)

    @property
    def connected(self):
        return bool(self.sessions) and not self.session.socket.closed

    async def hang_up(self):
        await self.close_gateway(4000)

    async def deliver(self, event, payload):
        """It returns at the first response."""
        await super().deliver(event, payload)
        interaction = self.backend.interactions[int(payload["id"])]
        deadline = time.monotonic() + ACK_LIMIT
        while not interaction.responded:
            if time.monotonic() > deadline:
                raise Unacknowledged
            await asyncio.sleep(0.02)

    async def _rest(self, request):
        fault, response = self._weather.fault("discord"), web.Response()
        if not fault or fault.taken:
            with suppress(ConnectionError):  # the sender was killed halfway
                response = await super()._rest(request)
            await self._weather.answering(wrote=request.method in ("POST", "PATCH"))
        if not fault:
            return response
        if fault.drop and request.transport:
            request.transport.abort()
        body = b'{"message": "Not now", "code": 0, "retry_after": 1, "global": false}'
        headers = {"Content-Type": "application/json", "Via": "1.1 google"}
        return web.Response(status=fault.status, body=body, headers=headers)


class FaultyCouncil:
    """The units' replies. They repeat the request's marker, and a seed fixes their sides."""

    def __init__(self, model, seed):
        self.faults = Counter()
        """By marker and unit."""
        self.mixed_prompts = []
        self._model, self._seed, self._chance = model, seed, Random(f"{seed} model")
        callers = dict.fromkeys(replies.UNITS, self._opinion)
        callers |= {"clerk": self._ruling, "summing_up": self._advice}
        model.answers(**{name: partial(self._reply, name, by) for name, by in callers.items()})

    def stance(self, marker, unit):
        return "approve" if Random(f"{self._seed} {marker} {unit}").random() < 0.7 else "reject"

    def ranking(self, marker, unit):
        return Random(f"{self._seed} {marker} {unit}").sample(OPTIONS, len(OPTIONS))

    def _reply(self, name, answer, body):
        prompt = "\n".join(map(replies.text_of, body["messages"]))
        if len(channels_in(prompt)) > 1:
            self.mixed_prompts.append(prompt)
        marker = marker_of(prompt)
        self._model.delay(name, self._chance.expovariate(3))  # for its next call
        is_down = Random(f"{self._seed} {marker} {name} down").random() < 0.03
        if is_down or self._chance.random() < 0.05:
            self.faults[marker, name] += 1
            return self._chance.choice(_MODEL_FAULTS)
        return answer(name, marker, prompt, body)

    def _opinion(self, unit, marker, prompt, _):
        opinion = replies.opinion(self.stance(marker, unit), f"{unit} on {marker}")
        if '"ranking"' not in prompt:
            return opinion
        ranking = self.ranking(marker, unit)
        return opinion | {"ranking": ranking, "acceptable": ranking[:2]}

    def _ruling(self, *_):
        return {"kind": "votable", "critical": False}

    def _advice(self, _, marker, __, body):
        return replies.summing_up(body, f"The advice on {marker}.")
