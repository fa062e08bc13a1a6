"""The soak: traffic and faults, kills at seeded moments, and then time to finish."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from itertools import cycle
from random import Random

import aiohttp

from bot.app import open_magi
from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings, load_settings
from core.ledger import jobs
from core.ledger.opening import open_ledger
from core.records import Scope, now
from core.service.caller import Operator
from tests.rig.discord.stage import TOKEN
from tests.rig.slack.stage import SlackStage
from tests.soak.channels import WORDS, Channel
from tests.soak.faults import FaultyCouncil, FaultyDiscord, FaultySlack, Weather
from tests.soak.replica import Replica
from tests.soak.traffic import Traffic
from tests.soak.waiting import PATIENCE, until

_ACKS_A_LIFE = (2, 14)
_QUIET_SECONDS = 3
"""For a request that was given up on, but is still on its way to the ledger."""
_STUCK_SECONDS = 30
"""Longer than any pause in a story."""


class Soak:
    """An async context manager. The ledger is the one that the environment names."""

    def __init__(self, seed, model, folder, replicas):
        self.weather, self.council = Weather(seed), FaultyCouncil(model, seed)
        self.slack, self.discord = SlackStage(), FaultyDiscord(self.weather)
        self.slack.slack = FaultySlack(self.weather)
        self.slack.catalogue = self.discord.catalogue = catalogue(ChatSettings(_env_file=None))
        self.kills, self.kill_times = Counter(), []
        self.settled = False
        self._seed, self._model, self._folder, self._count = seed, model, folder, replicas
        self._chance, self._running = Random(f"{seed} kills"), AsyncExitStack()

    async def __aenter__(self):
        for stage in (self.slack, self.discord):
            await self._running.enter_async_context(stage)
        http = await self._running.enter_async_context(aiohttp.ClientSession())
        self.channels = [*self._slack_channels(), *self._discord_channels()]
        async with open_magi(load_settings()) as magi:
            for channel in self.channels:
                channel.token = await magi.tokens.create(Operator(scope=channel.scope), "ci", "")
        self.replicas = [self._replica(number) for number in range(self._count)]
        self.traffic = Traffic(self._seed, self.channels, self.replicas, http)
        return self

    async def __aexit__(self, *failure):
        for replica in self.replicas:
            replica.kill()
        await self._running.__aexit__(*failure)

    async def run(self, kills):
        for replica in self.replicas:
            await replica.start()
        for replica in self.replicas:
            await replica.ready()
        flow = asyncio.create_task(self.traffic.flow())
        try:
            while self.kills.total() < kills:
                await self._kill_some()
            flow.cancel()
            with suppress(TimeoutError):
                await self._settle()
                self.settled = True
        finally:
            for task in (flow, *self.traffic.stories):
                task.cancel()
            await asyncio.wait((flow, *self.traffic.stories))
        for story in self.traffic.stories:
            if not story.cancelled():
                with suppress(TimeoutError):  # the checks say what it waited for in vain
                    story.result()

    async def _kill_some(self):
        chance, traffic = self._chance, self.traffic
        victims = self.replicas if chance.random() < 0.1 else [chance.choice(self.replicas)]
        enough = traffic.acks + chance.randint(*_ACKS_A_LIFE)
        if chance.random() < 0.1:
            await self._hang_up(chance.choice((self.slack.slack, self.discord)))
        await until(lambda: traffic.acks >= enough, every=0.02)
        if chance.random() < 0.5:
            await asyncio.sleep(chance.uniform(0, 0.2))
            self._kill(victims, "at a random moment")
        else:
            await self._kill_after_write(victims)
        await self._restart(victims, long_outage=chance.random() < 0.5)
        if chance.random() < 0.1:
            await asyncio.sleep(chance.uniform(0, 2))
            self._kill(victims, "soon after a start")
            await self._restart(victims, long_outage=False)
        for victim in victims:
            await victim.ready()

    async def _kill_after_write(self, victims):
        killed = asyncio.Event()

        def kill():
            if not killed.is_set():
                self._kill(victims, "between a platform's write and its answer")
                killed.set()

        self.weather.after_write = kill
        await asyncio.wait_for(killed.wait(), PATIENCE)

    def _kill(self, victims, when):
        for victim in victims:
            victim.kill()
        self.kills[when] += len(victims)
        self.kill_times.append(time.time())

    async def _restart(self, victims, long_outage):
        for victim in victims:
            await victim.dead()
        if long_outage and victims == self.replicas:
            self.discord.api.nonces.clear()  # Discord keeps them for a few minutes
        for victim in victims:
            await victim.start()

    async def _hang_up(self, platform):
        if platform.connected:
            self.weather.counts["socket closed"] += 1
            await platform.hang_up()

    async def _settle(self):
        """Wait until no job is open or soon due, and nobody has anything more to ask."""
        self.weather.calm = True
        requests, stories = self.traffic.requests, self.traffic.stories
        platforms = (self.slack.slack, self.discord)
        async with open_ledger(load_settings()) as ledger, asyncio.timeout(PATIENCE):
            quiet, sent = 0, len(requests)
            while quiet < (_QUIET_SECONDS if all(x.done() for x in stories) else _STUCK_SECONDS):
                await asyncio.sleep(0.25)
                async with ledger.read() as tx:
                    soon = now() + timedelta(minutes=1)
                    work = await jobs.count(tx) or await jobs.any_due(tx, list(WORDS), soon)
                busy = work or sent < len(requests) or not all(x.connected for x in platforms)
                quiet, sent = 0 if busy else quiet + 0.25, len(requests)

    def _replica(self, number):
        env = {
            **self._model.env,
            **self.slack.slack.env(),
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_GATEWAY": number == 0,
            "MAGI_PORT": 0,
            "MAGI_TAKEOVER_SECONDS": 5,
            "MAGI_PERSON_HOURLY_LIMIT": 0,
            "MAGI_WORKSPACE_HOURLY_LIMIT": 0,
        }
        return Replica(f"replica{number}", self._folder, env)

    def _slack_channels(self):
        for word in WORDS["slack"]:
            made = self.slack.slack.world.channel(word)
            scope = Scope(platform="slack", workspace=made.team, channel=made.id)
            yield Channel(word, "home", self.slack, self.slack.slack, scope)

    def _discord_channels(self):
        for word, server in zip(WORDS["discord"], cycle(("home", "away"))):
            made = self.discord.channel(word, server)
            scope = Scope(platform="discord", workspace=str(made.guild_id), channel=str(made.id))
            yield Channel(word, server, self.discord, self.discord, scope)
