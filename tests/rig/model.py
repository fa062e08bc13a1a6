"""An OpenAI-compatible server on loopback, which says what a test tells it to.

Callers go by name: "melchior", "balthasar" and "casper" for opinions, else the prompt's purpose
("clerk", "plan"). A reply is a stance, a dict (sent as JSON), raw text, a `Completion`, a `Fault`,
a `Trickle`, a function from the request body to one of these, or a list of them used in turn.
`providers` has such functions for the habits of real providers.
"""

import asyncio
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web

UNITS = ("melchior", "balthasar", "casper")
API_KEY = "loopback-model-key"
MODEL = "loopback-model"
TOKENS_PER_CALL = 150

_UNIT_NAME = re.compile("|".join(UNITS), re.I)
_DEFAULTS = {
    **dict.fromkeys(UNITS, "approve"),
    "clerk": {"kind": "votable", "critical": False},
    "probe": {"ok": True},
    "summing_up": lambda body: summing_up(body),
    "why": {"answer": "The answer of the unit.", "new_facts": False},
}


@dataclass
class Fault:
    """Any HTTP response. By default it lets the client retry at once, so no test waits."""

    status: int = 500
    body: dict | list | str = ""
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Completion:
    """A well-formed response whose message or finish reason is unusual."""

    content: object = None
    finish_reason: str = "stop"
    refusal: str | None = None
    fields: dict = field(default_factory=dict)
    """More of the message, such as `reasoning_content`."""
    usage: dict | None = field(default_factory=lambda: {"total_tokens": TOKENS_PER_CALL})


@dataclass
class Trickle:
    """A response that starts and never ends."""

    chunk: bytes = b"\n"
    pause: float = 0.02


def error(status, message, **details):
    """A fault in OpenAI's error format."""
    return Fault(status, {"error": {"message": message, **details}})


def opinion(stance, unit="the unit", **fields):
    """A complete opinion, for tests that care about only some of its fields."""
    return {
        "stance": stance,
        "confidence": 0.8,
        "reason": f"The reason of {unit} to {stance}.",
        "key_factors": [f"A factor for {unit}"],
        "risks": [f"A risk for {unit}"],
        "caveats": f"What would change the mind of {unit}.",
        **fields,
    }


def summing_up(body, advice="**The advice** of the clerk."):
    """A summing-up that agrees with the verdict in the request."""
    verdict = re.search(r"<verdict>\n(.*)\n", body["messages"][-1]["content"])[1]
    return {"advice": advice, "recommends": verdict}


class LoopbackModel:
    def __init__(self):
        self.url = ""
        self.keys = []
        """The bearer token of every request. Any token is accepted."""
        self.queries = []
        """The query string of every request."""
        self._replies = {name: [reply] for name, reply in _DEFAULTS.items()}
        self._requests = defaultdict(list)
        self._gates = {}
        self._delays = {}
        self._arrivals = defaultdict(asyncio.Event)

    async def __aenter__(self):
        app = web.Application(client_max_size=16 << 20)
        app.router.add_post("/v1/chat/completions", self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *exception):
        await self._runner.cleanup()

    @property
    def env(self):
        """The settings that point MAGI at this server."""
        return {"MAGI_MODEL": MODEL, "MAGI_BASE_URL": self.url, "MAGI_API_KEY": API_KEY}

    def answers(self, **replies):
        """Set what callers get from now on. The last reply of a list repeats."""
        for name, reply in replies.items():
            self._replies[name] = list(reply) if isinstance(reply, list) else [reply]

    def hold(self, *names):
        """Keep these callers waiting until they are released; with no name, the three units."""
        for name in names or UNITS:
            self._gates.setdefault(name, asyncio.Event())

    def release(self, *names):
        """Let these callers go on; with no name, all who are held."""
        for name in names or list(self._gates):
            if gate := self._gates.pop(name, None):
                gate.set()

    @property
    def holding(self):
        return bool(self._gates)

    def delay(self, name, seconds):
        self._delays[name] = seconds

    def requests(self, name):
        return list(self._requests[name])

    def forget_requests(self):
        self._requests.clear()

    async def asked(self, name, times=1):
        """Wait until this many requests have arrived from the caller, held or not."""
        while len(self._requests[name]) < times:
            await self._arrivals[name].wait()

    async def _handle(self, request):
        body = await request.json()
        name = _caller(body)
        self.keys.append(request.headers.get("Authorization", "").removeprefix("Bearer "))
        self.queries.append(request.rel_url.raw_query_string)
        self._requests[name].append(body)
        if arrival := self._arrivals.pop(name, None):
            arrival.set()
        # Loudly, since a 400 that names the schema would only make the client step down.
        if problem := next(_format_problems(body), None):
            return _response(error(418, f"OpenAI would refuse this request: {problem}"))
        if gate := self._gates.get(name):
            await gate.wait()
        if seconds := self._delays.get(name):
            await asyncio.sleep(seconds)
        if "api-version" in request.query and "api-key" not in request.headers:
            return _response(error(401, "Azure takes the key in the api-key header."))
        reply = self._next_reply(name, body)
        if isinstance(reply, Trickle):
            return await _trickle(request, reply)
        if body.get("stream") and not isinstance(reply, Fault):
            return await self._stream(request, name, json.loads(_response(reply).text))
        return _response(reply)

    async def _stream(self, request, name, whole):
        """In small pieces. Holding "NAME-rest" stops it after two thirds."""
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        async def send(**event):
            await response.write(f"data: {json.dumps(event)}\n\n".encode())

        (choice,) = whole["choices"]
        pieces = re.findall(r".{1,7}", choice["message"]["content"], re.S)
        for index, piece in enumerate(pieces):
            if index == 2 * len(pieces) // 3 and (gate := self._gates.get(f"{name}-rest")):
                await gate.wait()
            await send(choices=[{"delta": {"content": piece}, "finish_reason": None}], usage=None)
        await send(choices=[{"delta": {}, "finish_reason": choice["finish_reason"]}])
        await send(choices=[], usage=whole.get("usage"))
        await response.write(b"data: [DONE]\n\n")
        return response

    def _next_reply(self, name, body):
        replies = self._replies.get(name) or [error(418, f"The test set no answer for {name}.")]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if callable(reply):
            reply = reply(body)
        return opinion(reply, name.upper()) if reply in ("approve", "reject") else reply


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def images_of(body):
    """The `data:` URL of each image in a request."""
    contents = (m["content"] for m in body["messages"] if isinstance(m["content"], list))
    return [part["image_url"]["url"] for parts in contents for part in parts if "image_url" in part]


def _caller(body):
    purpose = body.get("response_format", {}).get("json_schema", {}).get("name")
    if purpose not in (None, "opinion"):
        return purpose
    instructions = text_of(body["messages"][0])
    if purpose is None and '"stance"' not in instructions:
        words = {"doneWhen": "plan", "votable": "clerk", '{"ok"': "probe"}
        words |= {'"recommends"': "summing_up", '"new_facts"': "why"}
        if name := next((name for word, name in words.items() if word in instructions), None):
            return name
    unit = _UNIT_NAME.search(body["model"]) or _UNIT_NAME.search(instructions)
    return unit[0].lower() if unit else "unknown"


def _format_problems(body):
    response_format = body.get("response_format", {})
    if response_format.get("type") == "json_object":
        if not any("json" in text_of(message).lower() for message in body["messages"]):
            yield "the messages must contain the word JSON"
    elif described := response_format.get("json_schema"):
        if not re.fullmatch(r"[\w-]{1,64}", described["name"], re.A):
            yield "the name must be 1 to 64 letters, digits, dashes or underscores"
        if described["schema"].get("type") != "object" or "anyOf" in described["schema"]:
            yield "the root must be an object"
        yield from strict_problems(described["schema"])


def strict_problems(schema, path="root", depth=1):
    """List where a JSON Schema breaks OpenAI's rules for strict structured output."""
    for keyword in schema.keys() & {"allOf", "oneOf", "not", "if", "default", "patternProperties"}:
        yield f"{path} uses {keyword}"
    if not schema.keys() & {"type", "anyOf", "$ref"}:
        yield f"{path} has no type"
    if "$ref" in schema and len(schema) > 1:
        yield f"{path} has keywords beside $ref"
    properties = schema.get("properties", {})
    if "object" in schema.get("type", ""):
        if depth > 10:
            yield f"{path} is nested more than 10 deep"
        if schema.get("additionalProperties") is not False:
            yield f"{path} must set additionalProperties to false"
        if set(schema.get("required", ())) != set(properties):
            yield f"{path} must require exactly its properties"
    if "array" in schema.get("type", "") and "items" not in schema:
        yield f"{path} has no items"
    for name, child in (properties | schema.get("$defs", {})).items():
        yield from strict_problems(child, f"{path}.{name}", depth + 1)
    for child in (*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())):
        yield from strict_problems(child, path, depth)


def _response(reply):
    if isinstance(reply, Fault):
        if isinstance(reply.body, str):
            return web.Response(status=reply.status, text=reply.body, headers=reply.headers)
        return web.json_response(reply.body, status=reply.status, headers=reply.headers)
    if not isinstance(reply, Completion):
        reply = Completion(reply if isinstance(reply, str) else json.dumps(reply))
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    message |= reply.fields
    return web.json_response(
        {
            "id": "chatcmpl-loopback",
            "object": "chat.completion",
            "model": MODEL,
            "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        }
        | ({"usage": reply.usage} if reply.usage else {})
    )


async def _trickle(request, trickle):
    response = web.StreamResponse(headers={"Content-Type": "application/json"})
    await response.prepare(request)
    while True:
        await response.write(trickle.chunk)
        await asyncio.sleep(trickle.pause)
