"""One client for hosted and embedded models."""

import asyncio
import logging
import math
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from core.findings import SetupError
from core.llm.embedded.server import CONTEXT_TOKENS, display_name
from core.llm.failures import Failure
from core.llm.link import Link
from core.llm.model import ModelError
from core.llm.request import blamed_feature, request_body
from core.llm.settings import Endpoint, ModelSettings
from core.locales import phrase
from core.prompts.prompt import Answer, ModelKind, Prompt

if TYPE_CHECKING:
    from core.llm.connection import Connection

log = logging.getLogger(__name__)

DEFAULT_SECONDS = {ModelKind.HOSTED: 90, ModelKind.EMBEDDED: 600}
FIRST_BACKOFF_SECONDS = 0.5
TEMPLATE_TOKENS = 80

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class ChatModel:
    """A model behind an OpenAI-compatible endpoint."""

    def __init__(
        self, endpoint: Endpoint, settings: ModelSettings, link: Link, slots: asyncio.Semaphore
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._link = link
        self._slots = slots

    @property
    def name(self) -> str:
        return self._endpoint.model or display_name(self._settings.local_model)

    @property
    def kind(self) -> ModelKind:
        return self._endpoint.kind

    def fits(self, prompt: Prompt) -> bool:
        if self.kind is ModelKind.HOSTED:
            return True
        read = sum(estimate_tokens(message.content) for message in prompt.messages)
        return TEMPLATE_TOKENS + read + prompt.reply_tokens <= CONTEXT_TOKENS

    @asynccontextmanager
    async def time_slot(self, patience: float = 1) -> AsyncIterator[None]:
        await self._open()  # loading a model is no part of a unit's time
        seconds = patience * (self._settings.timeout or DEFAULT_SECONDS[self.kind])
        async with self._slots:
            deadline = asyncio.get_running_loop().time() + seconds
            token = _deadline.set(deadline)
            try:
                async with asyncio.timeout_at(deadline):
                    yield
            except TimeoutError:
                raise ModelError(phrase("model.timeout", seconds=f"{seconds:g}")) from None
            finally:
                _deadline.reset(token)

    async def complete(self, prompt: Prompt) -> Answer:
        connection = await self._open()
        # Each call steps down by itself, so calls that fail together do not skip a step.
        refused = set(self._link.refused)
        tries = 0
        while True:
            body = request_body(prompt, self._endpoint, self._settings.max_tokens, refused)
            try:
                answer = await connection.send(body)
            except Failure as failure:
                log.info("%s: %s (HTTP %d)", self.name, failure.cause.name, failure.status)
                if feature := blamed_feature(body, failure):
                    refused.add(feature)
                else:
                    tries += 1
                    await self._back_off(failure, tries)
            else:
                self._link.refused |= refused  # only an answer proves that stepping down helped
                return answer

    async def _back_off(self, failure: Failure, tries: int) -> None:
        """Wait for the next try, or give up now if it would come too late."""
        wait = failure.retry_after
        if wait is None:
            wait = FIRST_BACKOFF_SECONDS * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
        if tries >= failure.tries or asyncio.get_running_loop().time() + wait >= _deadline.get():
            raise ModelError(failure.reason(self._endpoint)) from None
        await asyncio.sleep(wait)

    async def _open(self) -> "Connection":
        try:
            return await self._link.open()
        except SetupError as error:
            raise ModelError(phrase("model.not_ready", detail=str(error))) from error


def estimate_tokens(text: str) -> int:
    """English takes about four characters to a token, Chinese and Japanese about one."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 3.8 + (len(text) - plain))
