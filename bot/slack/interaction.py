"""The Interaction port on Slack."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import Field

from bot.chat.cards import Card, File, Small
from bot.chat.forms import Form
from bot.chat.ports import Place, Posted, Reply, Undeliverable
from bot.chat.text import line, plain
from bot.slack import forms
from bot.slack.api import Api, Json
from bot.slack.chat import SlackChat
from bot.slack.failures import explained
from bot.slack.people import People
from core.findings import Loggable
from core.locales import Language, language_of, say
from core.records import Record
from core.service.caller import Role

ACK_PATIENCE = 2.5
"""Slack waits three seconds for an ack. It is held back so that the flow can store first."""


class AckWithheld(Loggable):
    """Bolt logs it, and sends no ack."""


class Origin(Record):
    """Where an interaction began. A view carries it, so a submit works after a restart."""

    place: Place
    thread_is_new: bool = False
    """An ephemeral message is not shown in a thread that has no replies."""
    response_url: str = Field("", repr=False)
    clicked: Posted | None = None
    surface: Literal["none", "message", "home"] = "none"
    """What `replace` redraws."""


@dataclass(frozen=True)
class SlackServices:
    api: Api
    chat: SlackChat
    people: People
    language: Language


@dataclass
class SlackInteraction:
    services: SlackServices
    origin: Origin
    actor: str
    idempotency_key: str
    trigger: str = ""
    fields: Collection[str] = ()
    """The names of the submitted form's fields."""
    language: Language | None = None
    _answered: asyncio.Event = field(default_factory=asyncio.Event, init=False)
    _ack: Json | None = field(default=None, init=False)
    _unsaid: bool = field(default=False, init=False)
    """Whether the request was refused, and Slack was too far down to say so."""

    @property
    def place(self) -> Place:
        return self.origin.place

    @property
    def clicked(self) -> Posted | None:
        return self.origin.clicked

    @property
    def reply(self) -> Reply:
        place = self.place.but(thread=None) if self.origin.thread_is_new else self.place
        return Reply(person=self.actor, place=place, handle=self.origin.response_url)

    async def role(self) -> Role:
        return await self.services.people.role(self.actor, self.place.scope.workspace)

    async def tell(self, card: Card, file: File | None = None) -> None:
        self.release()
        await self._whisper(card, file)

    async def _whisper(self, card: Card, file: File | None) -> None:
        chat, scope = self.services.chat, self.place.scope
        if file and await chat.send_file(scope, self.actor, file) != scope.channel:
            language = language_of(plain(card.headline), self.services.language)
            note = Small(line(say(language, "slack.file_sent", name=file.name)))
            card = replace(card, body=(*card.body, note))
        await chat.whisper(self.reply, card, present=True)

    async def replace(self, card: Card) -> None:
        self.release()
        chat, origin = self.services.chat, self.origin
        if origin.surface == "home":
            return await chat.publish_home(self.actor, card, origin.model_dump_json())
        if origin.clicked:
            with suppress(Undeliverable):  # a response URL ignores posting permissions
                return await chat.edit(origin.clicked, card)
        if origin.surface == "none" or not await chat.redraw(origin.response_url, card):
            await self.tell(card)
        return None

    async def open(self, form: Form) -> None:
        view = forms.modal(form, self.origin.model_dump_json(exclude_defaults=True))
        with explained(self.place.scope.channel):
            await self.services.api.call_repeatable(
                lambda slack: slack.views_open(trigger_id=self.trigger, view=view)
            )

    async def refuse(
        self, problems: Mapping[str, str], fallback: Card, file: File | None = None
    ) -> None:
        fits_inline = problems and all(name in self.fields for name in problems)
        if fits_inline and not self._answered.is_set():
            self._ack = forms.inline_errors(dict(problems))
        else:
            self._unsaid = False
            try:
                await self._whisper(fallback, file)
            except Exception as error:
                self._unsaid = not isinstance(error, Undeliverable)
                raise
        self.release()

    def promise(self) -> Reply:
        return self.reply

    async def announce(self) -> Reply:
        self.release()  # the request is stored, and what follows may wait for Slack
        return self.reply

    def release(self) -> None:
        """Let the ack go."""
        self._answered.set()

    async def acknowledgement(self) -> Json | None:
        """Wait for the flow's end or its first answer. An empty ack closes a form."""
        with suppress(TimeoutError):
            async with asyncio.timeout(ACK_PATIENCE):
                await self._answered.wait()
        self.release()
        if self._unsaid:
            raise AckWithheld("A refusal could not be delivered, so Slack is left to show an error")
        return self._ack
