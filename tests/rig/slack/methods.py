"""The Web API methods that the bot calls, refusing what Slack refuses."""

import json
import mimetypes
import time
from dataclasses import dataclass

from bot.slack.manifest import SCOPES
from tests.rig.slack.limits import check_message, check_view, need
from tests.rig.slack.reading import mentions_in, pings_in, walk
from tests.rig.slack.world import (
    BOT_ID,
    BOT_USER,
    HOME_URL,
    ORGANISATION,
    Channel,
    Message,
    User,
    team_id,
)

_HISTORY = {"public": "channels", "private": "groups", "group": "mpim", "im": "im"}
_CONTENT = ("text", "blocks", "attachments")


class Refused(Exception):
    """Slack's `ok: false`, with its error code."""


@dataclass
class Grant:
    """A trigger id or a response URL, with the moment it was given."""

    user: User
    channel: Channel
    given: float
    clicked: Message | None = None
    uses: int = 0
    view: dict | None = None  # the modal that it opened


class Methods:
    def __init__(self, world, url):
        self.world, self.url = world, url
        self.scopes = set(SCOPES)
        self.grants, self.files, self.pings, self.notified = {}, {}, [], []
        self.skew = 0
        self.organisation = ORGANISATION  # None for a workspace that stands alone
        self.revoked = False  # the bot token
        self.tickets = set()  # of the socket addresses that have not been used

    def now(self):
        return time.monotonic() + self.skew

    def grant(self, user, channel, clicked=None):
        id = self.world.new_id("trigger.")
        self.grants[id] = Grant(user, channel, self.now(), clicked)
        return id

    def new_file(self, name, content):
        id = self.world.new_id("F")
        url = f"{self.url}/files/{id}"
        file = {"id": id, "name": name, "size": len(content), "url_private": url}
        file["mimetype"] = mimetypes.guess_type(name)[0] or "text/plain"
        self.files[id] = file, content
        return self.files[id]

    def respond(self, id, message):
        """A post to a response URL."""
        grant = self.grants[id]
        if self.now() - grant.given > 1800 or grant.uses >= 5:
            raise Refused("used_url" if grant.uses >= 5 else "expired_url")
        grant.uses += 1
        content = self._content(message)
        if message.get("replace_original", bool(grant.clicked)):
            need(grant.clicked, "replace_original without a click")
            self._rewrite(grant.clicked, content)
        else:
            need(message.get("response_type") != "in_channel", "a private answer made public")
            self._whisper(grant.channel, grant.user, content, message.get("thread_ts"))

    def auth_test(self, args):
        ids = {"user_id": BOT_USER, "bot_id": BOT_ID, "enterprise_id": self.organisation}
        return {"team": "Home", "team_id": team_id("home"), "url": HOME_URL, **ids}

    def apps_connections_open(self, args):
        self.tickets.add(ticket := self.world.new_id("ticket"))
        return {"url": f"{self.url.replace('http', 'ws')}/socket?ticket={ticket}"}

    def blocks_validate(self, args):
        (kind,) = args.keys() & {"message", "view"}
        (check_view if kind == "view" else check_message)(json.loads(args[kind]))

    def users_info(self, args):
        self._scope("users:read")
        if args["user"] == BOT_USER:
            return {"user": {"id": BOT_USER, "name": "MAGI", "is_bot": True}}
        return {"user": self._user(args["user"]).info()}

    def chat_postMessage(self, args):  # noqa: N802
        channel = self._writable(args["channel"], "chat:write", "posts")
        thread = self._thread(channel, args)
        message = self.world.add(channel, BOT_USER, self._content(args), thread)
        self.notified += [node["user_id"] for node in mentions_in(args)]
        return {"channel": channel.id, "ts": message.ts}

    def chat_postEphemeral(self, args):  # noqa: N802
        channel = self._writable(args["channel"], "chat:write", "posts")
        self._whisper(channel, self._user(args["user"]), self._content(args), args.get("thread_ts"))

    def chat_update(self, args):
        self._scope("chat:write")
        channel = self._joined(args["channel"])
        if channel.refusals.get("posts") == "is_archived":
            raise Refused("is_inactive")
        if not (message := channel.messages.get(args["ts"])):
            raise Refused("message_not_found")
        if message.user != BOT_USER:
            raise Refused("cant_update_message")
        self._rewrite(message, self._content(args))
        return {"channel": channel.id, "ts": message.ts}

    def files_info(self, args):
        self._scope("files:read")
        if args["file"] not in self.files:
            raise Refused("file_not_found")
        return {"file": self.files[args["file"]][0]}

    def conversations_join(self, args):
        self._scope("channels:join")
        channel = self._visible(args["channel"])
        if channel.refusals.get("posts") == "is_archived":
            raise Refused("is_archived")
        channel.joined = True

    def conversations_open(self, args):
        self._scope("im:write")
        return {"channel": {"id": self.world.dm(self._user(args["users"])).id}}

    def conversations_history(self, args):
        newest_first = self._readable(args["channel"]).top_level()[::-1]
        return {"messages": [m.wire() for m in newest_first[: int(args.get("limit", 100))]]}

    def conversations_replies(self, args):
        if not (parent := self._readable(args["channel"]).messages.get(args["ts"])):
            raise Refused("thread_not_found")
        start, replies = int(args.get("cursor", 0)), parent.thread
        end = start + int(args.get("limit", 1000))
        return {
            "messages": [message.wire() for message in (parent, *replies[start:end])],
            "response_metadata": {"next_cursor": str(end) if end < len(replies) else ""},
        }

    def files_getUploadURLExternal(self, args):  # noqa: N802
        self._scope("files:write")
        need(int(args["length"]) > 0, "empty file")
        file, _ = self.new_file(args["filename"], b"")
        return {"file_id": file["id"], "upload_url": file["url_private"]}

    def files_completeUploadExternal(self, args):  # noqa: N802
        need(args["channel_id"] in self.world.channels, "upload without a conversation id")
        channel = self._writable(args["channel_id"], "files:write", "uploads", "posts")
        if channel.connect:
            raise Refused("slack_connect_file_upload_sharing_blocked")
        message = self.world.add(channel, BOT_USER, {}, self._thread(channel, args))
        message.shared = [self.files[file["id"]] for file in json.loads(args["files"])]
        return {"files": [file for file, _ in message.shared]}

    def views_open(self, args):
        if not (grant := self.grants.get(args["trigger_id"])):
            raise Refused("invalid_trigger_id")
        if grant.view or self.now() - grant.given > 3:
            raise Refused("exchanged_trigger_id" if grant.view else "expired_trigger_id")
        check_view(view := args["view"])
        if any(node.get("type") == "file_input" for node in walk(view)):
            self._scope("files:read")
        grant.view = view | {"id": self.world.new_id("V")}
        return {"view": grant.view}

    def views_publish(self, args):
        check_view(view := args["view"])
        user = self._user(args["user_id"])
        user.home = user.home or Message(self.world.dm(user), "home", BOT_USER, {})
        user.home.payload = view

    def _scope(self, scope):
        if scope not in self.scopes:
            raise Refused("missing_scope")

    def _user(self, id):
        if id not in self.world.users:
            raise Refused("user_not_found")
        return self.world.users[id]

    def _visible(self, id):
        channel = self.world.channels.get(id)
        if not channel or not (channel.joined or channel.kind == "public"):
            raise Refused("channel_not_found")
        return channel

    def _joined(self, id, *activities):
        channel = self._visible(id)
        if not channel.joined:
            raise Refused("not_in_channel")
        for activity in activities:
            if activity in channel.refusals:
                raise Refused(channel.refusals[activity])
        return channel

    def _writable(self, id, scope, *activities):
        self._scope(scope)
        if id in self.world.users:
            id = self.world.dm(self.world.users[id]).id
        return self._joined(id, *activities)

    def _readable(self, id):
        self._scope(f"{_HISTORY.get(self._visible(id).kind)}:history")
        return self._joined(id, "reading")

    def _thread(self, channel, args):
        thread = args.get("thread_ts")
        if thread and thread not in channel.messages:
            raise Refused("thread_not_found")
        need(not thread or not channel.messages[thread].thread_ts, "a thread inside a thread")
        return thread

    def _content(self, message):
        check_message(message)
        self.pings += pings_in(message)
        for node in mentions_in(message):
            node["shown_as"] = self.world.users[node["user_id"]].name
        return {key: message[key] for key in _CONTENT if key in message}

    def _whisper(self, channel, user, content, thread):
        parent = channel.messages.get(thread)
        need(not parent or parent.thread, "an ephemeral message in a thread that nobody can open")
        self.world.add(channel, BOT_USER, content, thread, only_for=user)

    def _rewrite(self, message, content):
        message.payload = {"attachments": message.payload.get("attachments", [])} | content
        message.edits += 1
