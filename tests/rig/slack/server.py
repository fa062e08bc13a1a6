"""The loopback Slack: its Web API, response URLs, files, and both ways of delivering events."""

import asyncio
import hashlib
import hmac
import json
import socket
import time
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.rig.slack.faults import Fault, RateLimits
from tests.rig.slack.limits import Invalid
from tests.rig.slack.methods import Methods, Refused
from tests.rig.slack.world import World

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-loopback", "xapp-loopback", "loopback-secret"
ACK_LIMIT = 3


def loopback_socket():
    return socket.create_server(("127.0.0.1", 0), backlog=2048)


async def serve(app, listener):
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, listener, backlog=2048).start()
    return runner


class LoopbackSlack:
    """An async context manager. Over HTTP, set `events_url` to the bot's /slack/events."""

    def __init__(self, transport="socket", rate_limits=False):
        self.transport = transport
        self.events_url = None
        self.world = World()
        self.calls = defaultdict(list)  # the arguments of each call, by method
        self.violations, self.ack_seconds, self.sockets = [], [], []
        self._faults = defaultdict(list)
        self._limits = RateLimits() if rate_limits else None
        self._acks, self._watchers = {}, []

    async def __aenter__(self):
        listener = loopback_socket()
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.methods = Methods(self.world, self.url)
        app = web.Application(client_max_size=2**25)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_post("/respond/{id}", self._respond)
        app.router.add_post("/files/{id}", self._upload)
        app.router.add_get("/files/{id}", self._download)
        app.router.add_get("/socket", self._socket)
        self._runner = await serve(app, listener)
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=256))
        return self

    async def __aexit__(self, kind, *_):
        for faults in self._faults.values():
            for fault in faults:
                fault.release()
        await self._session.close()
        await self._runner.cleanup()
        assert kind or not self.violations, f"Slack would have refused: {self.violations}"

    def env(self):
        """The settings that point a bot here. Without rate limits, it need not pace its posts."""
        env = {"SLACK_BOT_TOKEN": BOT_TOKEN, "MAGI_SLACK_API_URL": f"{self.url}/api/"}
        if not self._limits:
            env["MAGI_SLACK_POSTS_PER_SECOND"] = "1000000"
        if self.transport == "socket":
            return env | {"SLACK_APP_TOKEN": APP_TOKEN}
        return env | {"SLACK_SIGNING_SECRET": SIGNING_SECRET}

    def fail(self, method, **how):
        """Queue a Fault for a Web API method, or for "response_url", "socket" or "upload"."""
        self._faults[method].append(fault := Fault(**how))
        return fault

    def advance(self, seconds):
        """Age every trigger id and response URL given so far."""
        self.methods.skew += seconds

    async def until(self, condition, seconds=30):
        """Return the condition's value once it is true. It is tried after each call."""
        if value := condition():
            return value
        self._watchers.append(watcher := (condition, asyncio.get_running_loop().create_future()))
        try:
            return await asyncio.wait_for(watcher[1], seconds)
        finally:
            self._watchers.remove(watcher)

    async def deliver(self, kind, payload, retry=0):
        """Send "slash_commands", "interactive" or "events_api", and return the ack's body."""
        send = self._by_socket if self.transport == "socket" else self._by_http
        started = time.monotonic()
        try:
            async with asyncio.timeout(ACK_LIMIT):
                ack = await send(kind, payload, retry)
        except TimeoutError:
            raise AssertionError(f"no ack within {ACK_LIMIT} s") from None
        self.ack_seconds.append(time.monotonic() - started)
        self._changed()
        return ack

    async def _by_socket(self, kind, payload, retry):
        await self.until(lambda: self.sockets)
        id = self.world.new_id("envelope-")
        connection = self.sockets[len(self.ack_seconds) % len(self.sockets)]
        self._acks[connection, id] = ack = asyncio.get_running_loop().create_future()
        envelope = {"type": kind, "envelope_id": id, "payload": payload, "retry_attempt": retry}
        await connection.send_json(envelope)
        return await ack

    async def _by_http(self, kind, payload, retry):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        headers = signed(body) | {"Content-Type": content_type}
        headers |= {"X-Slack-Retry-Num": str(retry)} if retry else {}
        async with self._session.post(self.events_url, data=body, headers=headers) as response:
            assert response.status == 200, f"the bot answered {response.status}"
            return json.loads(await response.text() or "{}")

    async def _socket(self, request):
        self.calls["socket"].append(ticket := request.query["ticket"])
        if ticket not in self.methods.tickets:
            self.violations.append("a socket address was used twice")
            raise web.HTTPUnauthorized
        self.methods.tickets.remove(ticket)
        if fault := self._fault("socket"):
            return _failure(fault)
        connection = web.WebSocketResponse()
        await connection.prepare(request)
        self.sockets.append(connection)
        try:
            await connection.send_json({"type": "hello"})
            self._changed()
            async for frame in connection:
                sent = frame.json()
                with suppress(asyncio.InvalidStateError):  # too late, and already reported
                    ack = self._acks.pop((connection, sent["envelope_id"]))
                    ack.set_result(sent.get("payload", {}))
        finally:
            self.sockets.remove(connection)
            self._changed()
        return connection

    async def _api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        args = {**request.query, **await (request.json() if is_json else request.post())}

        def carry_out():
            token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
            try:
                if request.headers.get("Authorization") != f"Bearer {token}":
                    raise Refused("invalid_auth")
                if token == BOT_TOKEN and self.methods.revoked:
                    raise Refused("token_revoked")
                answer = {
                    "ok": True,
                    **(getattr(self.methods, method.replace(".", "_"))(args) or {}),
                }
            except Refused as refusal:
                answer = {"ok": False, "error": str(refusal)}
            except (Invalid, KeyError, AttributeError) as problem:
                self.violations.append(f"{method}: {problem!r}")
                answer = {"ok": False, "error": "invalid_blocks"}
            scopes = ",".join(self.methods.scopes)
            return web.json_response(answer, headers={"x-oauth-scopes": scopes})

        if self._limits and (wait := self._limits.retry_after(method, args, self.methods.now())):
            return _failure(Fault(status=429, retry_after=wait))
        return await self._answer(request, method, args, carry_out)

    async def _respond(self, request):
        message = await request.json()

        def carry_out():
            try:
                self.methods.respond(request.match_info["id"], message)
            except Refused as refusal:
                return web.Response(status=404, text=str(refusal))
            except (Invalid, KeyError) as problem:
                self.violations.append(f"response_url: {problem!r}")
                return web.Response(status=400, text="invalid_blocks")
            return web.Response(text="ok")

        return await self._answer(request, "response_url", message, carry_out)

    async def _answer(self, request, method, args, carry_out):
        self.calls[method].append(args)
        fault = self._fault(method)
        response = carry_out() if not fault or fault.taken else None
        self._changed()
        if not fault:
            return response
        fault.reached.set()
        if fault.hold:
            await fault.released.wait()
        if fault.drop or not request.transport:  # a held call dies with the process that made it
            if request.transport:
                request.transport.abort()
            return web.Response()
        if fault.error or fault.status != 200:
            return _failure(fault)
        if response is None:
            response = carry_out()
            self._changed()
        return response

    def _fault(self, method):
        return next((fault for fault in self._faults[method] if fault.applies()), None)

    async def _upload(self, request):
        if fault := self._fault("upload"):
            return _failure(fault)
        id, content = request.match_info["id"], await request.read()
        self.methods.files[id] = self.methods.files[id][0] | {"size": len(content)}, content
        return web.Response(text=f"OK - {len(content)}")

    async def _download(self, request):
        self.calls["download"].append(request.match_info["id"])
        known = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not known or "files:read" not in self.methods.scopes:
            raise web.HTTPFound("/signin")
        return web.Response(body=self.methods.files[request.match_info["id"]][1])

    def _changed(self):
        for condition, met in self._watchers:
            if not met.done():
                try:
                    if value := condition():
                        met.set_result(value)
                except Exception as error:
                    met.set_exception(error)


def signed(body, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


def _failure(fault):
    if fault.status >= 500 and not fault.error:
        return web.Response(status=fault.status, text="<h1>Oops</h1>", content_type="text/html")
    answer = {"ok": False, "error": fault.error or "ratelimited", "errors": fault.errors}
    headers = {"Retry-After": str(fault.retry_after)} if fault.status == 429 else {}
    return web.json_response(answer, status=fault.status, headers=headers)
