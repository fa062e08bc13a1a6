"""The way to one model, opened on first use and shared by the units that use it."""

import asyncio
import importlib
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from core.findings import SetupError
from core.llm.embedded.progress import Progress
from core.llm.embedded.server import EmbeddedServer, start_embedded
from core.llm.request import Terms, request_body
from core.llm.settings import OPENAI_URL, Endpoint, ModelSettings
from core.prompts.prompt import ModelKind, Prompt

if TYPE_CHECKING:
    from core.llm.connection import Connection

REMEMBERED_SECONDS = 3600
"""A refusal may have been a passing fault, so the best request is tried again after this."""


class Link:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings, progress: Progress) -> None:
        self.most_read = 0
        """The longest prompt that the provider has reported reading."""
        self.streams = True
        """False once a plain request has worked where the same one failed as a stream."""
        self._terms, self._learned_at = Terms(), 0.0
        self._endpoint = endpoint
        self._settings = settings
        self._progress = progress
        self._connection: Connection | None = None
        self._server: EmbeddedServer | None = None
        self._opening = asyncio.Lock()
        self._opened = AsyncExitStack()

    @property
    def terms(self) -> Terms:
        """How this model is known to need asking."""
        return self._terms if time.monotonic() < self._learned_at + REMEMBERED_SECONDS else Terms()

    def learn(self, lesson: Terms) -> None:
        """Call it with what is proved, such as the steps down that brought an answer."""
        known = self.terms
        self._terms = Terms(known.refused | lesson.refused, lesson.ceiling or known.ceiling)
        self._learned_at = time.monotonic()

    async def open(self) -> "Connection":
        """Return the connection, loading the embedded model if need be. Raises SetupError."""
        async with self._opening:
            if self._server and not self._server.running:  # the system may kill it for memory
                await self.close()
            if self._connection is None:
                self._connection = await self._connect()
            return self._connection

    async def prime(self, prompts: Sequence[Prompt]) -> None:
        if self._server and prompts:
            bodies = [request_body(prompt, self._endpoint, 1, Terms()) for prompt in prompts]
            await self._server.prime(bodies, self._progress)

    async def close(self) -> None:
        self._connection = self._server = None
        await self._opened.aclose()

    async def _connect(self) -> "Connection":
        address = await self._address()
        # In a thread, so that chat acknowledgements do not wait for the import.
        module = await asyncio.to_thread(importlib.import_module, "core.llm.connection")
        connection: Connection = await asyncio.to_thread(module.Connection, *address)
        self._opened.push_async_callback(connection.close)
        await connection.warm_up()
        return connection

    async def _address(self) -> tuple[str, str]:
        endpoint = self._endpoint
        if endpoint.kind is ModelKind.EMBEDDED:
            if self._server is None:  # else an earlier opening was interrupted after this step
                self._server = await start_embedded(
                    self._settings.local_model, self._settings.local_threads, self._progress
                )
                self._opened.callback(self._server.close)
            return self._server.base_url, self._server.api_key
        if endpoint.base_url == OPENAI_URL and not endpoint.api_key:
            raise SetupError(
                f"{endpoint.model_setting} names a hosted model, but there is no key. Set "
                f"{endpoint.key_setting}, and {endpoint.url_setting} if the provider is not OpenAI."
            )
        return endpoint.base_url, endpoint.api_key
