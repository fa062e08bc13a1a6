"""A server's HTTP API."""

import asyncio
import json
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from uuid import uuid4

import httpx2

from bot.client.address import Address
from bot.client.interface import Client, Json, Refused, Unreachable, until
from core.findings import SetupError
from core.proxy import proxy_for

_ANSWER_SECONDS = 60
_CONNECT_SECONDS = 10
_WRITE_PAUSES = (0.5, 1)
_PAGE = 100


@asynccontextmanager
async def open_remote(address: Address, warn: Callable[[str], None]) -> AsyncIterator[Client]:
    try:
        http = httpx2.AsyncClient(
            base_url=f"{address.url}/magi/api/",
            headers={"Authorization": f"Bearer {address.token}"},
            proxy=proxy_for(address.url),
            trust_env=False,
            # Loading certificates is slow, and plain HTTP has no use for them.
            verify=address.url.lower().startswith("https:") and httpx2.create_ssl_context(),
        )
    except (ValueError, httpx2.InvalidURL):
        raise SetupError(
            "MAGI_URL or its proxy cannot be used. Check the port, and use an HTTP or SOCKS5 proxy."
        ) from None
    async with http:
        yield _RemoteClient(address.url, http, warn)


@dataclass
class _RemoteClient(Client):
    url: str
    http: httpx2.AsyncClient
    warn: Callable[[str], None]
    is_away: bool = False

    async def vote(self, request: Json) -> Json:
        return await self._post("vote", request)

    async def why(self, seq: int, question: str, unit: str | None) -> tuple[Json, int]:
        asked = await self._post("why", {"id": str(seq), "question": question, "unit": unit})
        for warning in asked["warnings"]:
            self.warn(warning)
        index = asked["index"]
        answered = await until(
            lambda wait: self._get("result", wait, id=asked["id"], why=index),
            lambda decision: bool(decision["whyQuestions"][index]["explanations"]),
            math.inf,
        )
        return answered, index

    async def history(self, limit: int, search: str = "", **filters: str) -> Json:
        async def read(count: int, **place: int) -> Json:
            query: Json = {"limit": min(count, _PAGE), "search": search, **filters, **place}
            return await self._get("history", **query)

        page = await read(limit)
        while page["hasOlder"] and (left := limit - len(page["items"])):
            older = await read(left, before=page["items"][-1]["seq"])
            page |= {name: page[name] + older[name] for name in ("items", "summary")}
            page["hasOlder"] = older["hasOlder"]
        return page

    async def stats(self) -> Json:
        return await self._get("stats")

    async def personas(self) -> Json:
        return await self._get("personas")

    async def submit_plan(self, request: Json) -> Json:
        return await self._post("plan", request)

    async def _result(self, key: str, wait: float) -> Json:
        return await self._get("result", wait, id=key)

    async def _plan_status(self, key: str, wait: float) -> Json:
        return await self._get("plan", wait, id=key)

    async def _get(self, path: str, wait: float = 0, **query: str | int) -> Json:
        params = {**query, "wait": round(wait, 3)} if wait else query
        try:
            answer = await self._send(self.http.build_request("GET", path, params=params), wait)
        except Unreachable as error:
            if wait and not self.is_away:
                self.warn(f"{error} The wait goes on.")
            self.is_away = True
            raise
        self.is_away = False
        return answer

    async def _post(self, path: str, body: Json) -> Json:
        """Under one key, so that a request whose answer was lost is not carried out twice."""
        headers = {"Idempotency-Key": uuid4().hex, "Content-Type": "application/json"}
        content = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
        request = self.http.build_request("POST", path, content=content, headers=headers)
        for pause in _WRITE_PAUSES:
            try:
                return await self._send(request)
            except Unreachable as error:
                if isinstance(error.__context__, httpx2.ConnectError):  # nothing was sent
                    raise
            await asyncio.sleep(pause)
        return await self._send(request)

    async def _send(self, request: httpx2.Request, wait: float = 0) -> Json:
        timeout = httpx2.Timeout(wait + _ANSWER_SECONDS, connect=_CONNECT_SECONDS)
        request.extensions["timeout"] = timeout.as_dict()
        away = f"The MAGI server at {self.url} cannot be reached"
        try:
            response = await self.http.send(request)
        except httpx2.HTTPError as error:
            raise Unreachable(f"{away} ({str(error) or type(error).__name__}).") from None
        status, answer = response.status_code, _object_in(response)
        if status >= 500:
            raise Unreachable(f"{away} ({answer.get('error') or f'status {status}'}).")
        if response.is_success and answer:
            return answer
        if "error" not in answer or answer["error"] == "Not Found":
            raise SetupError(f"MAGI_URL: {self.url} is not a MAGI server (status {status}).")
        if status == 401:
            raise SetupError(f"MAGI_TOKEN was refused. {answer['error']}")
        raise Refused(status, answer)


def _object_in(response: httpx2.Response) -> Json:
    with suppress(ValueError):
        if isinstance(answer := response.json(), dict):
            return answer
    return {}
