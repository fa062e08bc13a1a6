"""Discord's REST API: simcord's, plus the rules that it does not enforce."""

import time
from fnmatch import fnmatch

import discord
from simcord.backend.errors import BackendError
from simcord.enums import ChannelType
from simcord.http import RouteNotImplemented, UnsupportedField
from simcord.http.router import dispatch

from bot.chat.forms import utf16_length
from tests.rig.discord.markdown import stray_markup, unfurls

MESSAGE_CONTENT_FLAG = 1 << 19
EXPIRED_AS_REPORTED = (401, 50027)
EXPIRED_AS_UNKNOWN = (404, 10015)
_INVALID_BODY, _ALREADY_ANSWERED = 50035, 40060


class Api:
    def __init__(self, backend):
        self.backend = backend
        self.mistakes = []
        self.pings = []
        self.application = {"flags": MESSAGE_CONTENT_FLAG}
        self.logins_left = 1000
        self.gateway = {"shards": 1, "url": "ws://127.0.0.1"}
        self.expired = {}  # token: (status, code)
        self.unreadable = set()
        self.tags_required = set()
        self.deadlines = {}  # interaction id: when its first response is due
        self.redelivered = set()
        self.nonces = {}
        self.notified = []  # only by the content of a new message, never by an edit
        self.closed_dms = set()

    def request(self, backend, method, path, **request):
        """Stands where simcord's own router does."""
        body = request.get("json")
        if isinstance(body, dict):
            self._inspect(body.get("data") or body.get("message") or body)
        try:
            return self._answer(method, path, request)
        except BackendError as error:
            twice = error.code == _ALREADY_ANSWERED and path.split("/")[2] not in self.redelivered
            unknown = isinstance(error, RouteNotImplemented | UnsupportedField)
            if twice or unknown or error.code == _INVALID_BODY:
                self.mistakes.append(f"{method} {path}: {error}")
            raise

    def _answer(self, method, path, request):
        def forward():
            return dispatch(self.backend, method, path, **request)

        body, query = request.get("json"), request.get("params") or {}
        request["message_content_access"] = bool(self.application["flags"] & MESSAGE_CONTENT_FLAG)
        if fnmatch(path, "/channels/*/messages*"):
            self._check_voice(self._channel(path.split("/")[2]))
        match method, path.strip("/").split("/"):
            case "GET", ["gateway", "bot"]:
                limit = {"total": 1000, "reset_after": 0, "max_concurrency": 1}
                limit["remaining"] = self.logins_left
                return self.gateway | {"session_start_limit": limit}
            case "GET", ["oauth2", "applications", "@me"]:
                return forward() | self.application
            case "PUT", ["applications", _, "commands"]:
                self.mistakes += _command_mistakes(body)
            case "POST", ["interactions", id, _, "callback"]:
                if time.monotonic() > self.deadlines[id] and id not in self.redelivered:
                    self.mistakes.append("a first response took over three seconds")
                    raise BackendError(404, 10062, "Unknown interaction")
            case _, ["webhooks", _, token, *_] if token in self.expired:
                raise BackendError(*self.expired[token], "Invalid Webhook Token")
            case "GET", ["channels", id, "messages", *one]:
                if self._channel(id).permission_channel_id() in self.unreadable:
                    if one:
                        raise BackendError(403, 50001, "Missing Access")
                    return []
                if "after" in query:  # simcord gives the newest of these, and Discord the oldest
                    request["params"] = query | {"limit": 10**6}
                    return forward()[-query["limit"] :]
            case "POST", ["channels", id, "messages"]:
                return self._send(self._channel(id), body, request.get("files"), forward)
            case "PATCH", ["channels", id, "messages", _]:
                thread = self._channel(id).thread_metadata
                if thread and thread.archived:
                    raise BackendError(400, 50083, "Thread is archived")
            case "POST", ["channels", id, "threads"] if int(id) in self.tags_required:
                raise BackendError(400, 40067, "A tag is required to create a forum post")
            case "PATCH", ["channels", id] if body == {"archived": False}:
                return self._reopen(self._channel(id))
            case "POST", ["channels", id, "messages", message_id, "threads"]:
                self._check_thread(self._channel(id), int(message_id), body["name"])
        return forward()

    def _channel(self, id):
        return self.backend.get_channel(int(id))

    def _send(self, channel, body, files, forward):
        if channel.type == ChannelType.FORUM:
            raise BackendError(400, 50008, "Cannot send messages in a non-text channel")
        if self.closed_dms.intersection(channel.recipient_ids):
            raise BackendError(403, 50007, "Cannot send messages to this user")
        if files:
            bot = self.backend.bot_user.id
            self.backend.require_permissions(channel.guild_id, bot, channel.id, "attach_files")
        if channel.is_thread:
            self._reopen(channel)
        if len(body["nonce"]) > 25:
            raise BackendError(400, _INVALID_BODY, "nonce: Must be 25 or fewer in length")
        nonce = (channel.id, body["nonce"])
        if nonce not in self.nonces:
            self.nonces[nonce] = forward()
            allowed = map(str, body["allowed_mentions"].get("users", ()))
            if channel.guild_id:
                self.notified += [id for id in allowed if f"<@{id}>" in body["content"]]
        return self.nonces[nonce]

    def _check_voice(self, channel):
        if channel.type == ChannelType.VOICE:
            bot = self.backend.bot_user.id
            allowed = self.backend.compute_permissions(channel.guild_id, bot, channel.id)
            if not discord.Permissions(allowed).connect:
                raise BackendError(403, 50001, "Missing Access")

    def _reopen(self, thread):
        if thread.thread_metadata.locked:
            raise BackendError(403, 160005, "Thread is locked")
        thread.thread_metadata.archived = False

    def _check_thread(self, channel, message_id, name):
        if channel.is_thread or channel.type == ChannelType.DM:
            self.mistakes.append("a thread was started inside a thread or a DM")
        if channel.type not in (ChannelType.TEXT, ChannelType.NEWS):
            raise BackendError(400, 50024, "Cannot execute action on this channel type")
        if not name.strip() or utf16_length(name) > 100:
            raise BackendError(400, _INVALID_BODY, "name: Must be between 1 and 100 in length")
        if message_id in self.backend.channels:
            raise BackendError(400, 160004, "A thread has already been created for this message")

    def _inspect(self, message):
        content = message.get("content") or ""
        self.mistakes += message_mistakes(content, message.get("embeds") or [])
        mentions = message.get("allowed_mentions")
        muted = mentions is not None and not any(v for k, v in mentions.items() if k != "users")
        if unfurls(content) or (not muted and "@" in content):
            self.pings.append(content)

    def inject(self, method, path, status, code, times):
        fault = {"method": method, "path": path, "status": status, "code": code, "times": times}
        self.backend.faults.append(fault | {"message": "injected by a test"})

    def calls(self, method, path):
        requests = self.backend.http_requests
        return [call for call in requests if call.method == method and fnmatch(call.path, path)]


def message_mistakes(content, embeds):
    """Sizes are counted in UTF-16 units, the stricter reading."""
    titles = [embed.get("title", "") for embed in embeds]
    descriptions = [embed.get("description", "") for embed in embeds]
    footers = [embed["footer"]["text"] for embed in embeds if "footer" in embed]
    sized = [
        (content, 2000),
        ("".join(titles + descriptions + footers), 6000),
        *((footer, 2048) for footer in footers),
        *((title, 256) for title in titles),
        *((description, 4096) for description in descriptions),
    ]
    mistakes = [f"over {limit}: {text[:40]}" for text, limit in sized if utf16_length(text) > limit]
    if len(embeds) > 10 or not all(map(str.strip, map(str.__add__, titles, descriptions))):
        mistakes.append("an empty embed, or more than ten")
    for text in (content, *titles, *descriptions):
        mistakes += [f"stray markup {stray!r} in {text[:80]!r}" for stray in stray_markup(text)]
    return mistakes


def _command_mistakes(commands):
    mistakes = []
    for command in commands:
        options = command.get("options", [])
        for item in (command, *options) if command["type"] == 1 else ():
            name = item["name"]
            if not (0 < len(name) <= 32 and name == name.lower() and " " not in name):
                mistakes.append(f"not a valid name: {name}")
            wordings = (item["description"], *item["description_localizations"].values())
            if not all(0 < utf16_length(wording) <= 100 for wording in wordings):
                mistakes.append(f"not a valid description: {name}")
            if item.get("max_length", 0) > 6000:
                mistakes.append(f"max_length is over 6,000: {name}")
        required = [option["required"] for option in options]
        if required != sorted(required, reverse=True) or len(options) > 25:
            mistakes.append(f"required options must come first, 25 at most: {command['name']}")
    return mistakes
