"""The people, channels and messages of the loopback Slack."""

import itertools
from dataclasses import dataclass, field

from bot.chat.cards import Colour
from bot.slack.markup import unescape
from core.service.caller import Role
from tests.rig.slack.reading import all_blocks, block_text, controls_of, links_in

BOT_USER, BOT_ID, ORGANISATION = "UMAGI", "BMAGI", "EACME"
HOME_URL = "https://acme.slack-gov.com/"


@dataclass(eq=False)
class User:
    id: str
    name: str
    team: str
    role: Role = Role.MEMBER
    overrides: dict = field(default_factory=dict)  # fields of users.info
    inbox: list = field(default_factory=list, repr=False)
    home: "Message | None" = None

    def info(self):
        return {
            "id": self.id,
            "name": f"{self.name}.handle",
            "team_id": self.team,
            "profile": {"display_name": self.name},
            "is_admin": self.role is Role.ADMIN,
            "enterprise_user": {"enterprise_id": ORGANISATION, "teams": [self.team]},
            "is_restricted": self.role is Role.OUTSIDER,
        } | self.overrides


@dataclass(eq=False)
class Channel:
    """`kind` is public, private, group (a group DM), im (the bot's DM) or others (their DM)."""

    id: str
    team: str
    kind: str
    joined: bool
    owner: User | None = None
    refusals: dict = field(default_factory=dict)  # "posts", "uploads" or "reading" -> error code
    messages: dict = field(default_factory=dict, repr=False)
    connect: bool = False  # shared with another organisation, with uploads turned off

    def top_level(self):
        return [message for message in self.messages.values() if not message.thread_ts]


@dataclass(eq=False, repr=False)
class Message:
    """A message, an ephemeral message or a Home tab. It is also the tests' `Seen`."""

    channel: Channel
    ts: str
    user: str
    payload: dict
    thread_ts: str | None = None
    ephemeral: bool = False
    shared: list = field(default_factory=list)  # (file object, bytes)
    sent_with: "Message | None" = None  # the DM that holds a private card's file
    edits: int = 0

    def __repr__(self):
        return f"<Message {self.text!r}>"

    @property
    def headline(self):
        blocks = self.payload.get("blocks")
        return block_text(blocks[0]) if blocks else unescape(self.payload.get("text", ""))

    @property
    def text(self):
        texts = map(block_text, all_blocks(self.payload))
        return "\n".join(filter(None, texts)) or self.headline

    @property
    def colours(self):
        return [Colour(int(bar["color"][1:], 16)) for bar in self._bars()]

    @property
    def blocks(self):
        return ["\n".join(map(block_text, bar["blocks"])) for bar in self._bars()]

    @property
    def controls(self):
        return [label for label, _ in controls_of(self.payload)]

    @property
    def files(self):
        return {file["name"]: content for file, content in (self.sent_with or self).shared}

    @property
    def links(self):
        return dict(links_in(self.payload))

    @property
    def url(self):
        query = f"?thread_ts={self.thread_ts}&cid={self.channel.id}" if self.thread_ts else ""
        return f"{HOME_URL}archives/{self.channel.id}/p{self.ts.replace('.', '')}{query}"

    @property
    def thread(self):
        return [reply for reply in self.channel.messages.values() if reply.thread_ts == self.ts]

    def wire(self):
        """As Slack reports it in events and history."""
        sent = {"type": "message", "ts": self.ts, "user": self.user, **self.payload}
        if not self.user:  # an incoming webhook
            del sent["user"]
        if self.user == BOT_USER:
            sent["bot_id"] = BOT_ID
        if self.thread_ts or self.thread:
            sent["thread_ts"] = self.thread_ts or self.ts
        if self.shared:
            sent |= {"subtype": "file_share", "files": [file for file, _ in self.shared]}
        return sent

    def _bars(self):
        return [bar for bar in self.payload.get("attachments", []) if "color" in bar]


class World:
    """Workspaces of one organisation, all of which the bot's token reaches."""

    def __init__(self):
        self.users, self.channels, self._named = {}, {}, {}
        self._numbers = itertools.count(1)

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):08d}"

    def user(self, name, workspace="home"):
        if (key := ("user", name, workspace)) not in self._named:
            user = User(self.new_id("U"), name, team_id(workspace))
            self._named[key] = self.users[user.id] = user
        return self._named[key]

    def channel(self, name="general", workspace="home", kind="public", joined=True):
        """`kind` and `joined` count when the channel is first named."""
        return self._channel(("channel", name, workspace), team_id(workspace), kind, joined)

    def dm(self, user):
        return self._channel(("dm", user.id), user.team, "im", joined=True, owner=user)

    def add(self, channel, user, payload, thread_ts=None, only_for=None):
        ts = f"1800000000.{next(self._numbers):06d}"
        message = Message(channel, ts, user, payload, thread_ts, ephemeral=bool(only_for))
        if not only_for:
            channel.messages[ts] = message
        if user == BOT_USER and (reader := only_for or channel.owner):
            if payload and reader.inbox and _is_lone_file(reader.inbox[-1]):
                message.sent_with = reader.inbox.pop()
            reader.inbox.append(message)
        return message

    def _channel(self, key, team, kind, joined, owner=None):
        if key not in self._named:
            id = self.new_id("D" if kind in ("im", "others") else "C")
            channel = Channel(id, team, kind, joined and kind != "others", owner)
            self._named[key] = self.channels[id] = channel
        return self._named[key]


def team_id(workspace):
    return f"T{workspace.upper()}"


def _is_lone_file(message):
    return message.shared and not message.payload and not message.thread_ts
