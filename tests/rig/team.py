"""A team that uses the whole bot: real adapter, flows, jobs and ledger, on a platform's stage."""

import asyncio
from contextlib import AsyncExitStack
from unittest.mock import AsyncMock

import pytest

from bot.app import open_bot
from bot.settings import load_settings
from core.jobs.local import LocalQueue
from core.ledger import jobs
from core.service.caller import Role
from core.service.personas import Personas

slack_only = pytest.mark.parametrize("team", ["slack-socket"], indirect=True)
discord_only = pytest.mark.parametrize("team", ["discord"], indirect=True)


class Member:
    """A Seat whose actions also wait for the jobs they start, unless the model is being held."""

    def __init__(self, team, seat):
        self.team, self.seat, self.id = team, seat, seat.id
        self.inbox = seat.inbox

    def __getattr__(self, name):
        async def act(*args, **options):
            outcome = await getattr(self.seat, name)(*args, **options)
            if not self.team.model.holding:
                await self.team.settle()
            return outcome

        return act

    @property
    def told(self):
        """The last thing that this person alone was shown."""
        return self.inbox()[-1]

    async def magi(self, question, **options):
        """Ask, and return the card."""
        return await self.card_after(self.command("magi", question=question, **options))

    async def card_after(self, action):
        """Do something, and return the public card that it leads to."""
        count = len(self.team.messages(*self.where))
        await action
        await self.team.until(lambda: len(self.team.messages(*self.where)) > count)
        return self.team.messages(*self.where)[count]

    async def fill(self, seen, label, **values):
        """Click a button and submit the form that it opens."""
        return await self.submit((await self.click(seen, label)).form, **values)


class Team:
    offers_personas = False

    def __init__(self, stage, model, monkeypatch):
        self.stage, self.model, self._monkeypatch = stage, model, monkeypatch
        self.platform, self.messages = stage.platform, stage.messages
        self._running = AsyncExitStack()

    async def __aenter__(self):
        if not self.offers_personas:  # or it would be the last thing that every admin is told
            self._monkeypatch.setattr(Personas, "claim_offer", AsyncMock(return_value=False))
        await self.restart(**self.model.env)
        self.alice, self.bob = self.member("alice"), self.member("bob")
        self.admin = self.member("ada", role=Role.ADMIN)
        self.guest = self.member("gus", role=Role.OUTSIDER)
        return self

    async def __aexit__(self, *_):
        await self._running.aclose()

    def member(self, name, channel="general", workspace="home", role=None):
        member = Member(self, self.stage.seat(name, channel, workspace, role))
        member.where = (channel, workspace)
        return member

    async def restart(self, **env):
        """Stop the bot, cutting its jobs off, and start it again with these settings."""
        await self._running.aclose()
        for name, value in env.items():
            self._monkeypatch.setenv(name, str(value))
        self.bot = await self._running.enter_async_context(open_bot(load_settings()))
        self.ledger, self._queue = self.bot.ledger, self.bot.queue
        self.bot.attach(await self.stage.connect(self.bot.catalogue, self.bot.dispatch))
        self._running.push_async_callback(self._queue.drain, 0)
        await self.bot.start_jobs(retry_pauses=(0.01, 0.01, 0.01))

    async def settle(self):
        """Wait until every job has finished."""
        async with asyncio.timeout(30):
            if isinstance(self._queue, LocalQueue):
                await self._queue.idle()
                return
            while await self._open_jobs():  # noqa: ASYNC110 (a shared queue sends no signal)
                await asyncio.sleep(0.01)

    async def _open_jobs(self):
        async with self.ledger.read() as tx:
            return await jobs.count(tx)

    async def until(self, condition):
        async with asyncio.timeout(15):
            while not condition():  # noqa: ASYNC110 (the two stages share no signal to wait on)
                await asyncio.sleep(0.005)
