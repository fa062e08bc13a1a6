"""The `openai` client. Importing it takes about a second, so only `link` does, on first use."""

from collections.abc import Mapping
from contextlib import aclosing
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import anyio.lowlevel
import httpx2
import openai

from core.llm.failures import Cause, Failure
from core.llm.response import read_response
from core.prompts.prompt import Answer

MAX_RESPONSE_BYTES = 4 << 20
CONNECT_SECONDS = 10
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Connection:
    """Sends single requests. Retries and the time limit are the caller's."""

    def __init__(self, base_url: str, api_key: str) -> None:
        self._client = openai.AsyncOpenAI(
            base_url=base_url.rstrip("/").removesuffix("/chat/completions"),
            api_key=api_key or "none",  # given nothing, the client would send OPENAI_API_KEY
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=0),  # MAGI_MAX_CALLS is the only limit
                trust_env=urlsplit(base_url).hostname not in _LOOPBACK,  # no proxy for those
            ),
        )

    async def warm_up(self) -> None:
        """The client's first request would otherwise wait for anyio to import its backend."""
        await anyio.lowlevel.checkpoint()

    async def send(self, body: Mapping[str, Any]) -> Answer:
        """Return the answer, or raise a Failure."""
        try:
            response, content = await self._post(body)
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            raise Failure(Cause.UNREACHABLE) from error
        return read_response(response.status_code, response.headers, content)

    async def close(self) -> None:
        await self._client.close()

    async def _post(self, body: Mapping[str, Any]) -> tuple[httpx2.Response, bytes]:
        # The typed `chat.completions` wrapper costs CPU and trusts the shape of the response.
        try:
            response = await self._client.post(
                "/chat/completions",
                body=body,
                cast_to=httpx2.Response,
                stream=True,  # only so that we read the body ourselves, up to a limit
                stream_cls=openai.AsyncStream[Any],
            )
            assert isinstance(response, httpx2.Response)
        except openai.APIStatusError as error:
            return error.response, error.response.content
        content = bytearray()
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_RESPONSE_BYTES:
                    raise Failure(Cause.NOT_AN_API, response.status_code)
        return response, bytes(content)
