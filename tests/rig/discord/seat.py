"""One person's Discord client.

It does not stop over-long or missing input as the real one would, so that the bot's own checks
are what a test meets.
"""

import re
import time

import discord
from simcord.backend import serializers
from simcord.enums import AppCommandType, ComponentType, InteractionType, OptionType
from simcord.interactions import base_payload, store_interaction_attachment

from core.locales import Language, say
from tests.rig.discord.alerts import alert
from tests.rig.discord.seen import SeenMessage, is_thinking, seen_form
from tests.rig.stage import Outcome


class DiscordSeat:
    def __init__(self, stage, user, channel):
        self._stage = stage
        self._backend = stage.backend
        self._user = user
        self.channel = channel
        self.id = str(user.id)
        self.locale = "en-US"

    async def command(self, name, file=None, **options):
        root, *words = name.split()
        name = "-".join([self._stage.catalogue.root_names[root], *words])
        command = self._registered(name, AppCommandType.CHAT_INPUT)
        types = {option["name"]: option["type"] for option in command["options"]}
        for repeated in [name for name in options if f"{name}1" in types]:
            values = options.pop(repeated)
            values = values.split("\n") if isinstance(values, str) else values
            options |= {f"{repeated}{n}": value for n, value in enumerate(values, 1)}
        given = [
            {"name": name, "type": types[name], "value": _typed(types[name], value)}
            for name, value in options.items()
        ]
        resolved = self._mentioned_in(" ".join(map(str, options.values())))
        slots = (name for name, type in types.items() if type == OptionType.ATTACHMENT)
        for each in _files(file):
            id = store_interaction_attachment(self._backend, self.channel.id, *each, resolved)
            name = next(slots)
            given.append({"name": name, "type": OptionType.ATTACHMENT, "value": id})
        data = _identity(command) | {"options": given, "resolved": resolved}
        return await self.interact(InteractionType.APPLICATION_COMMAND, data)

    async def click(self, seen, label):
        assert label in seen.controls, f"no {label!r} among {seen.controls}"
        assert seen.stored.visible_to(self._user.id), "that message is someone else's"
        data = next(data for shown, data in seen.clicks() if shown == label)
        return await self.interact(InteractionType.MESSAGE_COMPONENT, data, source=seen.stored)

    async def forge(self, action):
        """The message is a private one, so that it does not count among the channel's cards."""
        source = self._backend.create_message(
            self.channel.id,
            self._backend.bot_user.id,
            "forged",
            flags=discord.MessageFlags.ephemeral.flag,
            interaction_metadata={
                "id": "0",
                "type": InteractionType.APPLICATION_COMMAND,
                "user": serializers.user_payload(self._user),
                "authorizing_integration_owners": {},
            },
            broadcast=False,
        )
        data = {"custom_id": f"0:{action.encode()}", "component_type": ComponentType.BUTTON}
        return await self.interact(InteractionType.MESSAGE_COMPONENT, data, source=source)

    async def submit(self, form, file=None, **values):
        assert values.keys() <= form.values.keys(), f"the form has only {list(form.values)}"
        opener, values, resolved, rows = form.native, form.values | values, {}, []
        for row in opener.modal["components"]:
            name, type = row["component"]["custom_id"], row["component"]["type"]
            if type == ComponentType.TEXT_INPUT:
                answer = {"value": values[name]}
            elif type == ComponentType.STRING_SELECT:
                answer = {"values": [values[name]] if values[name] else []}
            elif type == ComponentType.USER_SELECT:
                answer = {"values": values[name].split(",") if values[name] else []}
            else:
                assert len(_files(file)) <= row["component"]["max_values"], "too many files"
                ids = [
                    store_interaction_attachment(self._backend, opener.channel_id, *each, resolved)
                    for each in _files(file)
                ]
                answer = {"values": ids}
            field = {"type": type, "custom_id": name, **answer}
            rows.append({"type": ComponentType.LABEL, "component": field})
        data = {"custom_id": opener.modal["custom_id"], "components": rows, "resolved": resolved}
        source = self._backend.messages[opener.channel_id].get(opener.source_message_id)
        return await self.interact(InteractionType.MODAL_SUBMIT, data, opener.channel_id, source)

    async def say(self, text, thread=None, file=None, by=None):
        channel = self._stage.thread_of(thread) if thread else self.channel
        files = self._backend.store_attachments(channel.id, _files(file))
        if by:
            hook = self._backend.make_user(by, bot=True).id
            parts = alert(by, text) | {"webhook_id": hook, "attachments": files}
            return await self._publish(self._stage.write(hook, "", channel, **parts))
        return await self._publish(self._stage.write(self.id, text, channel, attachments=files))

    async def forward(self, seen, thread=None):
        channel = self._stage.thread_of(thread) if thread else self.channel
        source = {"type": 1, "channel_id": str(seen.stored.channel_id), "message_id": seen.id}
        return await self._publish(self._stage.write(self.id, "", channel, reference=source))

    async def _publish(self, seen):
        stored, channel = seen.stored, self._backend.get_channel(seen.stored.channel_id)
        payload = dict(serializers.message_payload(self._backend, stored))
        if channel.guild_id and not stored.webhook_id:
            guild = self._backend.guilds[channel.guild_id]
            member = guild.members[self._user.id]
            payload["member"] = serializers.member_payload(self._backend, guild, member)
        await self._deliver("MESSAGE_CREATE", payload)
        return seen

    async def mention(self, text, thread=None):
        return await self.say(f"<@{self._backend.bot_user.id}> {text}", thread)

    async def choose(self, seen, name):
        action = next(a for a in self._stage.catalogue.message_actions if a.name == name)
        command = self._registered(say(Language.EN, action.label), AppCommandType.MESSAGE)
        message = serializers.message_payload(self._backend, seen.stored)
        data = _identity(command) | {
            "target_id": seen.id,
            "resolved": {"messages": {seen.id: message}},
        }
        return await self.interact(
            InteractionType.APPLICATION_COMMAND, data, seen.stored.channel_id
        )

    async def repeat(self):
        event, payload = self._stage.last_events[self.id]
        self._stage.api.redelivered.add(payload["id"])
        await self._stage.deliver(event, payload)

    def inbox(self):
        direct = self._backend.dm_channels.get(self._user.id)
        stored = [
            message
            for channel in self._backend.messages.values()
            for message in channel.values()
            if message.author_id == self._backend.bot_user.id
            and (message.is_ephemeral or message.channel_id == direct)
            and message.visible_to(self._user.id)
            and not is_thinking(message)
            and message.content != "forged"
        ]
        return [SeenMessage(self._backend, m) for m in sorted(stored, key=lambda m: m.id)]

    async def interact(self, type, data, channel_id=None, source=None):
        channel_id = source.channel_id if source else channel_id or self.channel.id
        record, payload = base_payload(
            self._backend,
            type=type,
            channel_id=channel_id,
            guild_id=self._backend.get_channel(channel_id).guild_id,
            user_id=self._user.id,
            data=data,
        )
        payload["locale"] = self.locale
        if source:
            record.source_message_id = source.id
            payload["message"] = serializers.message_payload(self._backend, source)
        self._stage.api.deadlines[payload["id"]] = time.monotonic() + 3
        before = source and _face(source)
        await self._deliver("INTERACTION_CREATE", payload)
        own = {*record.followup_ids, record.message_id}
        if source and _face(source) == before:
            own.discard(source.id)
        private = [s for s in self.inbox() if s.stored.id in own and s.stored.is_ephemeral]
        return Outcome(form=seen_form(record) if record.modal else None, private=private)

    async def _deliver(self, event, payload):
        if (int(payload.get("guild_id", 0)), self._user.id) in self._stage.guests:
            payload["member"]["flags"] = discord.MemberFlags.guest.flag
        self._stage.last_events[self.id] = (event, payload)
        await self._stage.deliver(event, payload)

    def _registered(self, name, type):
        command = self._backend.find_command(name, None, type)
        assert command, f"{name!r} was never registered"
        return command

    def _mentioned_in(self, text):
        ids = map(int, re.findall(r"<@(\d+)>", text))
        users = [self._backend.users[id] for id in ids if id in self._backend.users]
        return {"users": {str(user.id): serializers.user_payload(user) for user in users}}


def _files(file):
    return file if isinstance(file, list) else [file] if file else []


def _identity(command):
    return {key: command[key] for key in ("id", "name", "type")}


def _typed(type, value):
    if type == OptionType.BOOLEAN:
        return value in (True, "true")
    return int(value) if type == OptionType.INTEGER else value


def _face(message):
    return message.content, message.embeds, message.components
