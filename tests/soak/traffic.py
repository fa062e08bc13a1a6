"""What people and programs do. Each story follows one card, and waits to see its result."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random

import aiohttp

from core.service.caller import Role
from tests.scenarios import plans
from tests.soak.channels import Channel
from tests.soak.faults import OPTIONS, Unacknowledged
from tests.soak.waiting import until

_AT_ONCE = 8
_SECONDS_A_TURN = 20
"""A story that takes longer goes on, and makes room for another."""
_TRIES = 6


@dataclass(eq=False)
class Request:
    kind: str
    channel: Channel
    marker: str
    """A click has the marker of the card that it was made on."""
    seat: object = None
    """None for a program's."""
    answer: str = ""
    """A ballot's."""
    revision: int = 1
    acknowledged_at: float | None = None
    ack_seconds: float = 0
    heard: dict | None = None
    """What a program's wait ended with."""


class Traffic:
    def __init__(self, seed, channels, replicas, http):
        self.channels, self.replicas, self.http = channels, replicas, http
        self.requests, self.problems, self.stories = [], [], set()
        self.names, self.serials = {}, count(1)
        self.acks = 0
        self._seed, self._numbers = seed, count()

    async def flow(self):
        """Begin stories until cancelled."""
        await asyncio.gather(*(self._one_after_another() for _ in range(_AT_ONCE)))

    async def _one_after_another(self):
        while True:
            number = next(self._numbers)
            story = Story(self, Random(f"{self._seed} story {number}"))
            task = asyncio.create_task(STORIES[number % len(STORIES)](story))
            self.stories.add(task)
            await asyncio.wait([task], timeout=_SECONDS_A_TURN)


class Story:
    def __init__(self, traffic, chance):
        self._traffic, self._chance = traffic, chance
        self._channel = chance.choice(traffic.channels)
        self._marker = self._new_marker()
        self._people = count(1)

    async def vote(self, kind="vote", **options):
        question = f"Should the {self._marker} team adopt a cat?"
        request = self._request(kind, self._person())
        if await self._send(request, request.seat.command, "magi", question=question, **options):
            return await self._verdict(self._marker)
        return None

    async def critical_vote(self):
        await self.vote("critical vote", tier="critical")

    async def choice(self):
        await self.vote("choice", option=list(OPTIONS))

    async def appeal(self):
        card = await self.vote()
        if card and "Appeal" in card.controls:
            self._marker = self._new_marker()
            request = self._request("appeal", self._person())
            if await self._fill(request, card, "Appeal", change=f"We have {self._marker} now."):
                await self._verdict(self._marker)

    async def poll(self, lasts="1d"):
        request = self._request("poll", self._person())
        typed = {"question": f"Should the {self._marker} team move?", "until": lasts}
        if not await self._send(request, request.seat.command, "magi poll", **typed):
            return
        card = await self._channel.card(self._marker)
        await asyncio.gather(*(self._ballot(card) for _ in range(self._chance.randint(2, 4))))
        while lasts == "1d" and "Close poll" in card.controls:
            request = self._request("poll close", self._person(Role.ADMIN))
            if await self._click(request, card, "Close poll"):
                break
        await self._verdict(self._marker)

    async def poll_with_deadline(self):
        await self.poll(f"{self._chance.randint(3, 10)}s")

    async def plan(self):
        request = self._request("plan", self._person())
        form = await self._form(request.seat.command, "method")
        fields = plans.FIELDS | {"goal": plans.FIELDS["goal"].replace("Billing", self._marker)}
        if form and await self._send(request, request.seat.submit, form, **fields):
            card = await self._channel.card(self._marker)
            await asyncio.gather(*(self._sign_off(card) for _ in range(self._chance.randint(1, 3))))
            await self._verdict(self._marker)

    async def program_vote(self):
        request = self._request("API vote")
        question = f"Should the {self._marker} job run nightly?"
        key = (await self._post(request, "vote", question=question))["id"]
        await self._pry("result", key)
        request.heard = await self._wait("result", key, lambda vote: vote["state"] == "open")

    async def agent(self):
        """It sends a plan and waits for people. After an objection it revises the plan, once."""
        card = key = None
        for revision in (1, 2):
            marker = self._marker if revision == 1 else self._new_marker()
            request = Request("agent's plan", self._channel, marker, revision=revision)
            goal = {**plans.JSON["goal"], "statement": f"{marker} reads only PostgreSQL."}
            plan = plans.JSON | {"goal": goal}
            key = (await self._post(request, "plan", plan=plan, key=key))["key"]
            await self._pry("plan", key)
            async with asyncio.TaskGroup() as group:
                waiting = group.create_task(self._hear(request, key))
                card = card or await self._channel.card(marker)
                await self._shows(card, f"Revision {revision}")
                while not waiting.done():  # one who asks for changes to it always ends the wait
                    await self._sign_off(card, revision, objects=revision == 2)
                    await asyncio.wait([waiting], timeout=_SECONDS_A_TURN)
            if not request.heard["objections"]:
                return

    async def _hear(self, request, key):
        request.heard = await self._wait("plan", key, lambda plan: plan["waiting"])

    async def _ballot(self, card):
        label = self._chance.choice(("Yes", "No"))
        request = self._request("ballot", self._person(), answer=label.lower())
        await self._click(request, card, label)

    async def _sign_off(self, card, revision=1, objects=False):
        """Reviewers try until one of them is acknowledged."""
        kind = "objection" if objects or self._chance.random() < 0.4 else "approval"
        for _ in range(_TRIES):
            request = self._request(kind, self._person(), revision=revision)
            if await (
                self._click(request, card, "Approve")
                if kind == "approval"
                else self._fill(request, card, "Request changes", reason=f"{self._marker} is big.")
            ):
                return

    async def _verdict(self, marker):
        card = await self._channel.card(marker)
        await until(lambda: not {"Refresh", "Close poll"} & set(card.controls), every=0.2)
        return card

    async def _shows(self, card, text):
        await until(lambda: text in card.headline, every=0.2)

    async def _click(self, request, card, label):
        await self._connected()
        if label not in card.controls:
            return False
        return await self._send_now(request, request.seat.click, card, label)

    async def _fill(self, request, card, label, **values):
        form = await self._form(request.seat.click, card, label)
        return form and await self._send(request, request.seat.submit, form, **values)

    async def _form(self, act, *args):
        await self._connected()
        with suppress(Unacknowledged):
            return (await act(*args)).form
        return None

    async def _send(self, request, act, *args, **values):
        await self._connected()
        return await self._send_now(request, act, *args, **values)

    async def _send_now(self, request, act, *args, **values):
        """Return whether it was acknowledged. Slack delivers some requests twice."""
        self._traffic.requests.append(request)
        await self._deliver(request, act, *args, **values)
        if self._channel.scope.platform == "slack" and self._chance.random() < 0.15:
            await self._deliver(request, request.seat.repeat)
        return request.acknowledged_at is not None

    async def _deliver(self, request, act, *args, **values):
        sent_at = time.time()
        with suppress(Unacknowledged):
            await act(*args, **values)
            if request.acknowledged_at is None:
                request.acknowledged_at = time.time()
                request.ack_seconds = request.acknowledged_at - sent_at
                self._traffic.acks += 1

    async def _connected(self):
        """People are not all back in the very moment that the bot is."""
        while True:
            await until(lambda: self._channel.platform.connected)
            await asyncio.sleep(self._chance.uniform(0, 0.5))
            if self._channel.platform.connected:
                return

    async def _post(self, request, path, **body):
        self._traffic.requests.append(request)
        status, answer = await self._call("POST", path, key=request.marker, json=body)
        assert status in (201, 202), answer
        request.acknowledged_at = time.time()
        self._traffic.acks += 1
        return answer

    async def _wait(self, path, key, is_open):
        while True:
            status, answer = await self._call("GET", path, params={"id": key, "wait": 50})
            assert status == 200, answer
            if not is_open(answer):
                return answer

    async def _pry(self, path, key):
        """Ask for the record with another channel's token."""
        other = self._chance.choice([c for c in self._traffic.channels if c is not self._channel])
        status, _ = await self._call("GET", path, other, params={"id": key})
        if status != 404:
            self._traffic.problems.append(f"{other.word} got {status} for {self._marker}")

    async def _call(self, method, path, channel=None, key=None, **sent):
        """As a client does, it tries again on any replica until one answers."""
        headers = {"Authorization": f"Bearer {(channel or self._channel).token}"}
        headers |= {"Idempotency-Key": key} if key else {}
        while True:
            if url := self._chance.choice(self._traffic.replicas).url:
                call = self._traffic.http.request
                with suppress(aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
                    async with call(method, f"{url}/magi/api/{path}", headers=headers, **sent) as r:
                        return r.status, await r.json()
            await asyncio.sleep(0.3)

    def _request(self, kind, seat=None, **details):
        return Request(kind, self._channel, self._marker, seat, **details)

    def _person(self, role=None):
        """Each makes one request, so that all they are told is about that."""
        seat = self._channel.seat(name := f"{self._marker}x{next(self._people)}", role)
        self._traffic.names[seat.id] = name
        return seat

    def _new_marker(self):
        return f"{self._channel.word}{next(self._traffic.serials)}"


STORIES = (
    Story.vote,
    Story.poll,
    Story.plan,
    Story.agent,
    Story.critical_vote,
    Story.program_vote,
    Story.choice,
    Story.appeal,
    Story.poll_with_deadline,
)
