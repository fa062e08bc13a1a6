"""The `openai` client. Importing it takes about a second, so only `link` does, on first use."""

from collections.abc import Mapping
from contextlib import aclosing
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import anyio.lowlevel
import httpx2
import openai
from pydantic_core import to_json

from core.findings import SetupError
from core.llm.failures import Cause, Failure
from core.llm.response import Completion, read_response
from core.llm.streaming import STREAMED, OnText, StreamedReply
from core.proxy import proxy_for

MAX_RESPONSE_BYTES = 4 << 20
CONNECT_SECONDS = 10
_PATH = "/chat/completions"


class Connection:
    """Sends single requests. Retries and the time limit are the caller's."""

    def __init__(self, base_url: str, api_key: str) -> None:
        address, proxy = urlsplit(base_url), proxy_for(base_url)
        path = address.path.rstrip("/").removesuffix(_PATH) + _PATH
        self._url = address._replace(path=path, fragment="").geturl()
        self._no_connection = Cause.PROXY_FAILED if proxy else Cause.UNREACHABLE
        azure = api_key and "api-version=" in address.query
        self._client = openai.AsyncOpenAI(
            base_url=base_url,
            api_key=api_key or "none",  # given nothing, the client would send OPENAI_API_KEY
            default_headers={"api-key": api_key} if azure else None,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=_http_client(proxy),
        )

    async def warm_up(self) -> None:
        """The client's first request would otherwise wait for anyio to import its backend."""
        await anyio.lowlevel.checkpoint()

    async def send(self, body: Mapping[str, Any], on_text: OnText | None = None) -> Completion:
        """Return what the model said, or raise a Failure. With `on_text`, ask for a stream."""
        try:
            response, content = await self._post({**body, **STREAMED} if on_text else body, on_text)
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            raise Failure(self._no_connection) from error
        return read_response(response.status_code, response.headers, content)

    async def close(self) -> None:
        await self._client.close()

    async def _post(
        self, body: Mapping[str, Any], on_text: OnText | None
    ) -> tuple[httpx2.Response, bytes]:
        # The typed `chat.completions` wrapper costs CPU and trusts the shape of the response.
        try:
            response = await self._client.post(
                self._url,
                content=to_json(body),
                cast_to=httpx2.Response,
                stream=True,  # only so that we read the body ourselves, up to a limit
                stream_cls=openai.AsyncStream[Any],
            )
            assert isinstance(response, httpx2.Response)
        except openai.APIStatusError as error:
            return error.response, error.response.content
        is_stream = "event-stream" in response.headers.get("content-type", "")
        content, streamed = bytearray(), StreamedReply(on_text) if on_text and is_stream else None
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_RESPONSE_BYTES:
                    raise Failure(Cause.NOT_AN_API, response.status_code)
                if streamed:
                    streamed.feed(chunk)
        return response, streamed.whole() if streamed else bytes(content)


def _http_client(proxy: str | None) -> httpx2.AsyncClient:
    """The aiohttp transport is the quicker one, but it knows no SOCKS."""
    options: dict[str, Any] = {
        "proxy": proxy,
        "trust_env": False,
        "verify": httpx2.create_ssl_context(),  # which still heeds SSL_CERT_FILE
    }
    # MAGI_MAX_CALLS is the only limit on connections.
    if not (proxy and proxy.startswith("socks")):
        return openai.DefaultAioHttpClient(limits=httpx2.Limits(max_connections=0), **options)
    if proxy.startswith("socks4"):
        raise SetupError("A model cannot be reached through SOCKS 4. Name a socks5:// proxy.")
    return openai.DefaultAsyncHttpxClient(limits=httpx2.Limits(max_connections=None), **options)
