"""Messages and modals, read back from what Discord holds."""

import discord
from simcord.enums import ComponentType, MessageType

from bot.chat.cards import Colour
from tests.rig.discord.markdown import links, shown
from tests.rig.stage import SeenForm

_WRITTEN = (
    MessageType.DEFAULT,
    MessageType.REPLY,
    MessageType.CHAT_INPUT_COMMAND,
    MessageType.CONTEXT_MENU_COMMAND,
)


class SeenMessage:
    def __init__(self, backend, stored):
        self._backend = backend
        self.stored = stored

    def __eq__(self, other):
        return isinstance(other, SeenMessage) and other.stored is self.stored

    def __hash__(self):
        return hash(self.stored.id)

    def __repr__(self):
        return f"<Seen {self.text!r} {self.controls}>"

    @property
    def id(self):
        return str(self.stored.id)

    @property
    def headline(self):
        return self._shown(self.stored.content).partition("\n")[0]

    @property
    def text(self):
        parts = [self._shown(self.stored.content), *map(self._embed, self.stored.embeds)]
        footers = [embed["footer"]["text"] for embed in self.stored.embeds if "footer" in embed]
        return "\n".join(parts + footers)

    @property
    def colours(self):
        return [Colour(embed["color"]) for embed in self.stored.embeds if "color" in embed]

    @property
    def blocks(self):
        return [self._embed(embed) for embed in self.stored.embeds if "color" in embed]

    @property
    def controls(self):
        return [label for label, _ in self.clicks()]

    @property
    def links(self):
        descriptions = (embed.get("description", "") for embed in self.stored.embeds)
        return links("\n".join([self.stored.content, *descriptions]))

    @property
    def url(self):
        channel = self._backend.get_channel(self.stored.channel_id)
        return f"https://discord.com/channels/{channel.guild_id or '@me'}/{channel.id}/{self.id}"

    @property
    def files(self):
        attachments = self.stored.attachments
        return {file["filename"]: self._backend.cdn.get(file["url"]) for file in attachments}

    @property
    def thread(self):
        is_first = self.stored.channel_id == self.stored.id  # of a forum post
        return visible_in(self._backend, self.stored.id)[is_first:]

    def clicks(self):
        """Each control's label, with the data that Discord sends when it is used."""
        for row in self.stored.components:
            for control in row["components"]:
                data = {"custom_id": control["custom_id"], "component_type": control["type"]}
                if control["type"] == ComponentType.BUTTON:
                    yield control["label"], data
                for option in control.get("options", ()):
                    yield option["label"], data | {"values": [option["value"]]}

    def _embed(self, embed):
        return "\n".join(
            self._shown(embed[key]) for key in ("title", "description") if key in embed
        )

    def _shown(self, markdown):
        users = self._backend.users
        return shown(markdown, lambda id: users[id].name if id in users else id)


def is_thinking(stored):
    return bool(stored.flags & discord.MessageFlags.loading.flag)


def visible_in(backend, channel_id):
    """What everyone in a channel can read, without placeholders or Discord's own notices."""
    return [
        SeenMessage(backend, stored)
        for stored in backend.messages.get(channel_id, {}).values()
        if stored.type in _WRITTEN and not stored.is_ephemeral and not is_thinking(stored)
    ]


def seen_form(interaction):
    rows = interaction.modal["components"]
    inputs = [row["component"] for row in rows]
    return SeenForm(
        title=interaction.modal["title"],
        values={
            field["custom_id"]: _prefilled(field)
            for field in inputs
            if field["type"] != ComponentType.FILE_UPLOAD
        },
        labels={row["component"]["custom_id"]: row["label"] for row in rows},
        native=interaction,
    )


def _prefilled(field):
    picked = (option["value"] for option in field.get("options", ()) if option.get("default"))
    people = ",".join(str(person["id"]) for person in field.get("default_values", ()))
    return field.get("value") or people or next(picked, "")
