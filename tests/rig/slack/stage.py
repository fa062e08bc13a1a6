"""The Stage for Slack: the real adapter and real Bolt against the loopback Slack."""

import asyncio
from contextlib import AsyncExitStack

from starlette.applications import Starlette

from bot.server.listener import listening
from bot.slack.adapter import SlackAdapter
from bot.slack.settings import SlackSettings
from core.locales import Language
from tests.rig.slack.seat import SlackSeat
from tests.rig.slack.server import LoopbackSlack
from tests.rig.slack.world import BOT_USER, team_id

_REFUSALS = {
    "posts": "restricted_action",
    "uploads": "file_uploads_disabled",
    "reading": "missing_scope",
}


def settings_from(env):
    """Settings from these variables alone, whatever the real environment holds."""
    unset = dict.fromkeys(("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"))
    given = {name.lower()[5:] if name.startswith("MAGI_") else name: env[name] for name in env}
    return SlackSettings(_env_file=None, **unset | given)


class SlackStage:
    """Without `connect`, it plays people for a bot in another process.

    Give that process `slack.env()`. A seat's actions then return at the ack, and `slack.until`
    waits for the rest.
    """

    platform = "slack"

    def __init__(self, transport="socket", rate_limits=False):
        self.slack = LoopbackSlack(transport, rate_limits)
        self.catalogue = self.adapter = None
        self._listening = AsyncExitStack()
        self.last_events, self._errors = {}, []

    async def __aenter__(self):
        await self.slack.__aenter__()
        return self

    async def __aexit__(self, *raised):
        await self._disconnect()
        await self.slack.__aexit__(*raised)

    async def connect(self, catalogue, dispatch, language=Language.EN):
        async def watched(interaction, event):
            try:
                await dispatch(interaction, event)
            except Exception as error:
                self._errors.append(error)

        await self._disconnect()
        self.catalogue, app = catalogue, Starlette()
        settings = settings_from(self.slack.env())
        self.adapter = SlackAdapter(settings, catalogue, watched, app, language)
        if self.slack.transport == "http":
            port = await self._listening.enter_async_context(listening(app, "127.0.0.1", 0))
            self.slack.events_url = f"http://127.0.0.1:{port}/slack/events"
        await self.adapter.start()
        return self.adapter

    async def deliver(self, kind, payload, retry=0):
        """Return the ack once the flow has ended, raising whatever the dispatch raised."""
        running = self.adapter.in_hand if self.adapter else set()
        earlier = set(running)
        ack = await self.slack.deliver(kind, payload, retry)
        if started := running - earlier:
            await asyncio.wait(started)
        if self._errors:
            raise self._errors.pop()
        return ack

    def seat(self, name, channel="general", workspace="home", role=None):
        world = self.slack.world
        user = world.user(name, workspace)
        user.role = role or user.role
        place = world.dm(user) if channel == "dm" else world.channel(channel, workspace)
        return SlackSeat(self, user, place)

    def messages(self, channel="general", workspace="home"):
        everything = (m for c in self._channels(channel, workspace) for m in c.top_level())
        return [message for message in everything if message.user == BOT_USER]

    async def delete(self, seen):
        del seen.channel.messages[seen.ts]

    def forbid(self, what, channel="general"):
        for place in self._channels(channel, "home"):
            place.refusals[what] = _REFUSALS[what]

    def pings(self):
        return list(self.slack.methods.pings)

    def notified(self):
        return list(self.slack.methods.notified)

    def _channels(self, name, workspace):
        world = self.slack.world
        if name != "dm":
            return [world.channel(name, workspace)]
        return [world.dm(user) for user in world.users.values() if user.team == team_id(workspace)]

    async def _disconnect(self):
        if self.adapter:
            await self.adapter.close()
            await self.slack.until(lambda: not self.slack.sockets)
        await self._listening.aclose()
        self.adapter = None
