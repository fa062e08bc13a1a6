"""One client for hosted and embedded models."""

import asyncio
import logging
import math
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.findings import SetupError
from core.llm.embedded.engine import CONTEXT_TOKENS
from core.llm.embedded.server import display_name
from core.llm.failures import Cause, Failure
from core.llm.link import Link
from core.llm.model import CallsFunctions, ModelError
from core.llm.request import FORMATS, Feature, Terms, features_of, request_body
from core.llm.response import Completion
from core.llm.settings import Endpoint, ModelSettings
from core.llm.stepping import Steps
from core.llm.streaming import listener
from core.llm.tokens import estimate_tokens, prompt_tokens, was_read_in_part
from core.locales import phrase
from core.prompts.prompt import Answer, ModelKind, Prompt
from core.prompts.reading import is_one_object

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
            return prompt_tokens(prompt, with_images=True) <= self._settings.max_prompt_tokens
        read = prompt_tokens(prompt, with_images=False)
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
        known = self._link.terms
        if prompt.offers_ability and Feature.ABILITY in known.refused:
            raise CallsFunctions(phrase("model.calls_functions"))
        if known.ceiling:  # it may have been learned from a task with a shorter reply
            known = replace(known, ceiling=max(known.ceiling, prompt.reply_tokens))
        steps, spent = Steps(known, prompt.reply_tokens), 0
        while True:
            completion, sent = await self._send(prompt, steps)
            answer = self._answer(prompt, completion, saw_images=Feature.IMAGES in sent)
            spent += answer.tokens
            only_thought = completion.reasoning and not answer.text.strip()
            if not only_thought:
                if steps.lesson != known:
                    self._link.learn(steps.lesson)
            elif sent & FORMATS and not answer.cut:  # some servers lose the reply to a format
                steps.terms = steps.terms.without(FORMATS)
                continue
            return replace(answer, tokens=spent)

    async def _send(self, prompt: Prompt, steps: Steps) -> tuple[Completion, set[Feature]]:
        """Step down and try again until the model speaks. Also return what that request used."""
        tries = 0
        while True:
            connection = await self._open()  # the embedded engine may have died since the last try
            body = request_body(prompt, self._endpoint, self._settings.max_tokens, steps.terms)
            try:
                return await self._request(connection, body), features_of(body, steps.terms)
            except Failure as failure:
                log.info("%s: %s (HTTP %d)", self.name, failure.cause.name, failure.status)
                if steps.follow(body, failure):
                    continue
                if prompt.offers_ability and failure.called_function:
                    self._link.learn(Terms().without({Feature.ABILITY}))
                    raise CallsFunctions(phrase("model.calls_functions")) from None
                tries += 1
                if tries < failure.tries:
                    await self._back_off(failure, tries)
                elif self.kind is ModelKind.EMBEDDED or not steps.guess(body, failure):
                    raise ModelError(failure.reason(self._endpoint)) from None

    async def _request(self, connection: "Connection", body: dict[str, Any]) -> Completion:
        """A stream is only for show, so a plain request decides what its failure meant."""
        if not ((on_text := listener.get()) and self._link.streams):
            return await connection.send(body)
        try:
            return await connection.send(body, on_text)
        except Failure as failure:
            if failure.retry_after is not None and failure.cause is not Cause.BAD_REQUEST:
                raise
        completion = await connection.send(body)
        self._link.streams = False
        return completion

    def _answer(self, prompt: Prompt, completion: Completion, saw_images: bool) -> Answer:
        text, usage = completion.text, completion.usage
        if not text.strip() and not completion.cut and is_one_object(completion.reasoning):
            text = completion.reasoning
        sent = prompt_tokens(prompt, with_images=saw_images)
        written = usage.written or estimate_tokens(completion.text + completion.reasoning)
        warning = None
        if self.kind is ModelKind.HOSTED and was_read_in_part(prompt, usage, self._link.most_read):
            warning = phrase("model.read_in_part", read=usage.read, sent=round(sent, -2))
        self._link.most_read = max(self._link.most_read, usage.read)
        return Answer(
            text,
            tokens=usage.total or (usage.read or sent) + written,
            cut=completion.cut,
            warning=warning,
            images_dropped=not saw_images and any(each.images for each in prompt.messages),
        )

    async def _back_off(self, failure: Failure, tries: int) -> None:
        """Wait for the next try, or give up now if it would come too late."""
        wait = failure.retry_after
        if wait is None:
            wait = FIRST_BACKOFF_SECONDS * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
        if asyncio.get_running_loop().time() + wait >= _deadline.get():
            raise ModelError(failure.reason(self._endpoint)) from None
        await asyncio.sleep(wait)

    async def _open(self) -> "Connection":
        try:
            return await self._link.open()
        except SetupError as error:
            raise ModelError(phrase("model.not_ready", detail=str(error))) from error
