"""Discord over real sockets, so that discord.py's transport and our reconnecting both run.

One server on loopback is the REST API, the CDN and the gateway.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from unittest.mock import patch

from aiohttp import web
from aiohttp.test_utils import TestServer
from discord import File
from discord.http import Route
from simcord.backend import serializers
from simcord.backend.errors import BackendError

from tests.rig.discord.stage import TOKEN, DiscordStage

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO = 0, 1, 2, 6, 7, 9, 10
_HEARTBEAT_ACK = 11


@dataclass
class Session:
    """It outlives its socket, and keeps the events that a resume must replay."""

    socket: web.WebSocketResponse
    events: list = field(default_factory=list)

    async def send(self, event, payload):
        self.events.append({"op": DISPATCH, "t": event, "s": len(self.events) + 1, "d": payload})
        with suppress(ConnectionError):
            await self.socket.send_json(self.events[-1])


class LoopbackStage(DiscordStage):
    def __init__(self, hosts=("127.0.0.1",) * 4):
        """`hosts` name REST, the gateway, the regional gateway and the CDN."""
        super().__init__()
        self._hosts = hosts
        self.token = TOKEN
        self.sessions = {}
        self._closed_by_us = None
        self.handshakes = []  # (opcode, "main" or "regional")
        self.outages = []
        """What the next connections meet: an HTTP status, or a close code before the greeting."""
        self.regional_blocked = False
        self.refusal = None
        """The close code that answers a login."""
        self.edge = []
        """Responses that Cloudflare gives to the next requests, in Discord's place."""

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/api/v10/{path:.*}", self._rest)
        app.router.add_get("/attachments/{path:.*}", self._file)
        app.router.add_get("/{host:main|regional}", self._socket)
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        self._rest_at, main, self._regional, self._cdn = (
            f"{host}:{self._server.port}" for host in self._hosts
        )
        self.api.gateway["url"] = f"ws://{main}/main"
        return await super().__aenter__()

    async def __aexit__(self, *failure):
        try:
            await super().__aexit__(*failure)
        finally:
            await self._server.close()

    def _transport(self):
        return (
            patch.object(Route, "BASE", f"http://{self._rest_at}/api/v10"),
            patch("simcord.backend.cdn.CDN_BASE", f"http://{self._cdn}"),
            patch("bot.discord.gateway.PAUSES", (0,)),
            patch("bot.discord.gateway.LOGIN_GAP", 0),
        )

    @property
    def session(self):
        return list(self.sessions.values())[-1]

    async def deliver(self, event, payload):
        """It returns once the event is sent, or kept for a resume."""
        await self.session.send(event, payload)

    async def _rest(self, request):
        if self.edge:
            return self.edge.pop(0)
        path = f"/{request.match_info['path']}"
        sent = await _sent_in(request) | {"params": dict(request.query)}
        try:
            by_token = path.startswith(("/webhooks", "/interactions"))
            if not by_token and request.headers["Authorization"] != f"Bot {self.token}":
                raise BackendError(401, 0, "401: Unauthorized")
            answer = self.api.request(self.backend, request.method, path, **sent)
        except BackendError as error:
            return _json(error.to_json(), error.status)
        return _json(answer)

    async def _file(self, request):
        return web.Response(body=self.backend.cdn.get(f"http://{self._cdn}{request.path}"))

    async def _socket(self, request):
        host = request.match_info["host"]
        outage = self.outages.pop(0) if self.outages else None
        if (outage and outage < 1000) or (host == "regional" and self.regional_blocked):
            return web.Response(status=outage or 403)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        if outage:
            await socket.close(code=outage)
            return socket
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        with suppress(ConnectionError):
            async for message in socket:
                await self._answer(socket, host, **message.json())
        # A client that says goodbye ends its session.
        if socket.close_code in (1000, 1001) and socket is not self._closed_by_us:
            self.sessions = {id: s for id, s in self.sessions.items() if s.socket is not socket}
        return socket

    async def close_gateway(self, code):
        self._closed_by_us = self.session.socket
        await self.session.socket.close(code=code)

    async def _answer(self, socket, host, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
            return
        self.handshakes.append((op, host))
        if refusal := self.refusal or (d["token"] != self.token and 4004):
            await socket.close(code=refusal)
        elif op == IDENTIFY:
            await self._begin(socket, d["shard"])
        elif session := self.sessions.get(d["session_id"]):
            session.socket = socket
            for missed in session.events[d["seq"] :]:
                await socket.send_json(missed)
            await session.send("RESUMED", {})
        else:
            await socket.send_json({"op": INVALID_SESSION, "d": False})

    async def _begin(self, socket, shard):
        id = f"session-{len(self.handshakes)}"
        session = self.sessions[id] = Session(socket)
        ready = {
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [],
            "session_id": id,
            "resume_gateway_url": f"ws://{self._regional}/regional",
            "shard": shard,
        }
        await session.send("READY", ready)
        for guild in self.backend.guilds.values():
            await session.send(
                "GUILD_CREATE", serializers.guild_create_payload(self.backend, guild)
            )


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0)


async def _sent_in(request):
    if request.content_type != "multipart/form-data":
        return {"json": await request.json() if request.can_read_body else None}
    form = dict(await request.post())
    body = json.loads(form.pop("payload_json"))
    files = [File(BytesIO(each.file.read()), each.filename) for each in form.values()]
    return {"json": body, "files": files}


def _json(body, status=200):
    """discord.py reads JSON only if the content type has no charset."""
    text = web.json_response(body).text
    return web.Response(body=text.encode(), status=status, content_type="application/json")
