"""The real adapter on real discord.py, with simcord's backend in Discord's place.

Only the sockets are replaced, and `loopback.py` keeps even those.

simcord's `Env` is not used: it allows one action at a time, waits
for every task that an action starts, and puts the code under test on a virtual clock.
"""

import asyncio
from contextlib import ExitStack
from unittest.mock import patch

import discord
from discord.webhook.async_ import AsyncWebhookAdapter
from simcord.backend import Backend, serializers
from simcord.backend.models import Overwrite
from simcord.enums import ChannelType, OverwriteType
from simcord.gateway import FakeGateway
from simcord.http import FakeHTTPClient, FakeWebhookAdapter

from bot.discord.adapter import DiscordAdapter
from bot.discord.gateway import Shard
from bot.discord.manifest import PERMISSIONS
from bot.discord.settings import DiscordSettings
from core.locales import Language
from core.service.caller import Role
from tests.rig.discord.api import EXPIRED_AS_REPORTED, Api
from tests.rig.discord.seat import DiscordSeat
from tests.rig.discord.seen import SeenMessage, is_thinking, visible_in

TOKEN = "a-token-for-the-stand-in"

_FORBIDDEN = {
    "posts": discord.Permissions(
        send_messages=True, send_messages_in_threads=True, create_public_threads=True
    ),
    "uploads": discord.Permissions(attach_files=True),
    "threads": discord.Permissions(create_public_threads=True),
    "connecting": discord.Permissions(connect=True),
    "viewing": discord.Permissions(view_channel=True),
}


class _Http(FakeHTTPClient):
    async def static_login(self, token):
        if token != TOKEN:
            raise discord.LoginFailure("Improper token has been passed.")
        return await super().static_login(token)

    async def close(self):
        if self.connector:
            await self.connector.close()

    async def request(self, route, **request):
        await asyncio.sleep(0)  # as on a network, other tasks run meanwhile
        return await super().request(route, **request)


class DiscordStage:
    platform = "discord"

    def __init__(self):
        self.backend = Backend()
        self.api = Api(self.backend)
        self.adapter = None
        self.catalogue = None
        self.clients = []  # those that hold a gateway
        self.guests = set()
        self.last_events = {}
        self._adapters = []
        self._people, self._guilds, self._channels = {}, {}, {}
        self.crashes = []
        self._patches = ExitStack()

    async def __aenter__(self):
        plain_role = serializers.role_payload

        def role_payload(role):
            """Discord says whose role a managed one is."""
            tags = {"tags": {"bot_id": str(self.backend.bot_user.id)}} if role.managed else {}
            return plain_role(role) | tags

        for replacement in (
            patch("bot.discord.tokens.TIME_TO_FILL", 0),
            patch.object(serializers, "role_payload", role_payload),
            *self._transport(),
        ):
            self._patches.enter_context(replacement)
        return self

    def _transport(self):
        webhooks = FakeWebhookAdapter(self.backend)

        async def webhook_request(_, *args, **request):
            await asyncio.sleep(0)
            return await webhooks.request(*args, **request)

        return (
            patch("discord.client.HTTPClient", lambda loop, *_, **__: _Http(self.backend, loop)),
            patch.object(AsyncWebhookAdapter, "request", webhook_request),
            patch.object(Shard, "listen", lambda shard: self._gateway(shard)),
            patch("simcord.http.router.dispatch", self.api.request),
        )

    async def __aexit__(self, failure, *_):
        with self._patches:
            for adapter in self._adapters:
                await adapter.close()
        if self.crashes:
            raise self.crashes[0]
        assert failure or not self.api.mistakes, self.api.mistakes

    def build(self, catalogue, dispatch, **settings):
        """An adapter that has not been started. It may run beside others, as a replica does."""
        self.catalogue = catalogue
        settings = {"token": TOKEN, "read_threads": True, "gateway": True} | settings
        chosen = DiscordSettings(_env_file=None, **settings)
        self._adapters.append(DiscordAdapter(chosen, catalogue, dispatch, Language.EN))
        return self._adapters[-1]

    async def connect(self, catalogue, dispatch, **settings):
        if self.adapter:
            await self.adapter.close()
        self.adapter = self.build(catalogue, dispatch, **settings)
        await self.adapter.start()
        return self.adapter

    def seat(self, name, channel="general", workspace="home", role=None):
        if name not in self._people:
            self._people[name] = self.backend.make_user(name)
        user = self._people[name]
        if channel == "dm":
            return DiscordSeat(self, user, self.backend.get_dm_channel(user.id))
        guild = self._guild(workspace)
        if user.id not in guild.members:
            self.backend.add_member(guild.id, user.id)
        if role:
            admins = [role.id for role in guild.roles.values() if role.name == "admins"]
            guild.members[user.id].role_ids = admins if role is Role.ADMIN else []
            self.guests.discard((guild.id, user.id))
            if role is Role.OUTSIDER:
                self.guests.add((guild.id, user.id))
        room = self.channel(channel, workspace)
        if room.is_thread:
            self.backend.add_thread_member(room.id, user.id)
        return DiscordSeat(self, user, room)

    def messages(self, channel="general", workspace="home"):
        dms = self.backend.dm_channels.values()
        ids = dms if channel == "dm" else [self.channel(channel, workspace).id]
        seen = [message for id in ids for message in visible_in(self.backend, id)]
        return [message for message in seen if message.stored.author_id == self.backend.bot_user.id]

    async def delete(self, seen):
        self.backend.delete_message(seen.stored.channel_id, seen.stored.id)

    def forbid(self, what, channel="general"):
        """Also takes "threads", "connecting" and "viewing". Interactions are still answered."""
        if channel == "dm":
            self.api.closed_dms |= {user.id for user in self._people.values()}
            return
        room, bot = self.channel(channel), self.backend.bot_user.id
        if what == "reading":
            self.api.unreadable.add(room.id)
            return
        denied = _FORBIDDEN[what].value
        for overwrite in room.overwrites:
            denied |= overwrite.deny
        self.backend.set_overwrite(room.id, Overwrite(bot, OverwriteType.MEMBER, deny=denied))

    def pings(self):
        return self.api.pings

    def notified(self):
        return self.api.notified

    # What follows is particular to Discord.

    def channel(self, name, workspace="home", kind=ChannelType.TEXT, parent=None):
        """Make a channel of any kind before a seat names it; with `parent`, a thread."""
        if (workspace, name) not in self._channels:
            if parent:
                home, bot = self.channel(parent, workspace), self.backend.bot_user
                made = self.backend.create_thread(home.id, name, bot.id, type=kind)
            else:
                made = self.backend.create_channel(self._guild(workspace).id, name, type=kind)
            self._channels[workspace, name] = made
        return self._channels[workspace, name]

    def thread_of(self, seen):
        """The channel that takes a reply to this message; a thread is started if need be."""
        stored = seen.stored
        home = self.backend.get_channel(stored.channel_id)
        if home.type not in (ChannelType.TEXT, ChannelType.NEWS):
            return home
        return self.backend.channels.get(stored.id) or self.backend.create_thread(
            home.id, "thread", stored.author_id, message_id=stored.id
        )

    def write(self, author, text="", channel=None, **parts):
        """Store a message with any of Discord's parts, such as `embeds`, and tell no client."""
        channel = channel or self.channel("general")
        stored = self.backend.create_message(
            channel.id, int(author), text, broadcast=False, **parts
        )
        return SeenMessage(self.backend, stored)

    def thinking(self):
        """Every placeholder that still shows "thinking…", public or private."""
        channels = self.backend.messages.values()
        return [
            stored for channel in channels for stored in channel.values() if is_thinking(stored)
        ]

    def expire_tokens(self, error=EXPIRED_AS_REPORTED):
        """Let 15 minutes pass for every interaction so far."""
        self.api.expired |= dict.fromkeys(self.backend.interaction_tokens, error)

    def inject_error(self, method, path, *, status=500, code=0, times=1):
        """`path` is a glob such as `/channels/*/messages`; `times=None` is for good."""
        self.api.inject(method, path, status, code, times)

    async def deliver(self, event, payload):
        """Send a gateway event and wait for its handlers, but not for the tasks they start."""
        running = asyncio.all_tasks()
        self.backend.emit(event, payload)
        await asyncio.gather(*asyncio.all_tasks() - running)

    def _guild(self, name):
        if name not in self._guilds:
            guild = self._guilds[name] = self.backend.create_guild(name)
            bot_role = next(role for role in guild.roles.values() if role.managed)
            bot_role.permissions = sum(PERMISSIONS.values())
            manage = discord.Permissions.manage_guild.flag
            self.backend.create_role(guild.id, "admins", permissions=manage)
        return self._guilds[name]

    async def _gateway(self, shard):
        client = shard.client
        feed = FakeGateway(self.backend, client._connection).feed
        for guild in self.backend.guilds.values():
            feed("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))
        client._run_event = self._handle
        self.backend.subscribers.append(feed)
        self.clients.append(client)
        shard.up.set()
        try:
            await asyncio.Future()
        finally:
            self.backend.subscribers.remove(feed)
            self.clients.remove(client)

    async def _handle(self, handler, _, *event):
        """Keep errors that the library would only log, so that they fail the test."""
        try:
            await handler(*event)
        except Exception as error:
            self.crashes.append(error)
