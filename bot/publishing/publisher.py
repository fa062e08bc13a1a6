"""Getting a record's card and its thread to the channel, once, or else to the person who asked."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from bot.chat.cards import Card, File, Small
from bot.chat.ports import Chat, MessageGone, Place, Reply, Undeliverable
from bot.chat.text import line
from bot.publishing.location import CardLocation
from bot.views.words import Words, dotted
from core.ledger import working_notes
from core.ledger.database import STORAGE_ERRORS
from core.locales import Language, Phrase, phrase
from core.records import now
from core.service.context import Context

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Publishing:
    context: Context
    chats: Mapping[str, Chat]
    """By platform."""
    language: Language
    takeover: timedelta | None = None
    """On replicas, how long one must be silent before another takes over its work."""
    started: datetime = field(default_factory=now)

    def may_be_resumed(self, location: CardLocation) -> bool:
        """Whether another process may have posted for this card, and died before recording it."""
        if location.created_at is None or location.created_at < self.started:
            return True
        return self.takeover is not None and now() - location.created_at > self.takeover


@asynccontextmanager
async def publisher_for(
    app: Publishing, key: str, location: CardLocation
) -> AsyncIterator["CardPublisher"]:
    publisher = CardPublisher(app, key, location, stored=location)
    yield publisher
    await publisher.save()


@dataclass
class CardPublisher:
    app: Publishing
    key: str
    location: CardLocation
    stored: CardLocation

    @property
    def chat(self) -> Chat:
        return self.app.chats[self.location.place.scope.platform]

    @property
    def _words(self) -> Words:
        return Words(self.location.language)

    async def show(self, card: Card, result: str | None = None) -> bool:
        """Post or redraw the card, and return whether the channel has it.

        `result` names a state that the asker must get to see, privately if there is no other way.
        """
        try:
            await self._draw(card)
        except (Undeliverable, MessageGone) as error:
            cause = error.reason if isinstance(error, Undeliverable) else phrase("bot.card_deleted")
            log.info("The channel cannot have the card: %s", cause.code)
            if result:
                why = Small(dotted(self._words.of(cause), self._words("bot.on_record")))
                await self.tell_once(result, replace(card, body=(*card.body, why)))
            elif self.location.posted is None:
                await self._explain(phrase("bot.result_follows", cause=cause))
            return False
        if result:
            self.mark(result)
        return True

    async def reply(self, step: str, card: Card, title: str) -> None:
        async def post(key: str) -> None:
            resumed = self.app.may_be_resumed(self.location)
            await self.chat.post(await self.thread(title), card, key=key, resumed=resumed)

        await self.once(step, post)

    async def answer(self, step: str, card: Card, title: str, person: str) -> None:
        """Reply to someone's question, privately if the thread cannot have it."""
        if step in self.location.done:
            return
        resumed, key = self.app.may_be_resumed(self.location), f"{self.key}-{step}"
        try:
            if self.location.posted is None:
                raise MessageGone
            await self.chat.post(await self.thread(title), card, key=key, resumed=resumed)
        except (Undeliverable, MessageGone):
            await self.tell(step, card, person)
        self.mark(step)
        await self.save()

    async def attach(self, step: str, file: File, title: str | None = None) -> None:
        """With a title the file goes into the card's thread; without, beside the card."""

        async def upload(key: str) -> None:
            assert self.location.posted
            place = await self.thread(title) if title else self.location.posted.place
            await self.chat.attach(place, file, key=key)

        await self.once(step, upload, quietly=True)

    async def tell(self, subject: str, card: Card, person: str | None = None) -> None:
        """Tell whoever asked for the card, or else the person."""
        reply = self.location.reply
        if person not in (None, reply.person):
            reply = Reply(person=person, place=Place(scope=reply.place.scope))
        if not reply.person:  # a token need not have an owner
            return
        try:
            await self.chat.tell(reply, card)
        except Undeliverable as error:
            log.warning("Nobody can be told of %s: %s", subject, error.reason.code)

    async def tell_once(self, step: str, card: Card) -> None:
        if step in self.location.done:
            return
        await self.tell(step, card)
        self.mark(step)
        await self.save()

    async def save(self) -> None:
        if (location := self.location) != self.stored:
            await self.app.context.ledger.insist(
                lambda tx: working_notes.put(tx, self.key, location)
            )
            self.stored = location

    async def _draw(self, card: Card) -> None:
        location = self.location
        answering = location.reply if location.announced else None
        if location.posted:
            await self.chat.edit(location.posted, card, answering=answering)
            return
        resumed = self.app.may_be_resumed(location)
        posted = await self.chat.post(
            location.place, card, key=self.key, answering=answering, resumed=resumed
        )
        self.location = location.but(posted=posted)
        await self.save()

    async def thread(self, title: str) -> Place:
        assert self.location.posted
        thread = self.location.thread or await self.chat.open_thread(self.location.posted, title)
        self.location = self.location.but(thread=thread)
        return thread

    async def once(
        self, step: str, send: Callable[[str], Awaitable[None]], *, quietly: bool = False
    ) -> None:
        """What the platform refuses for good is left out: the card's buttons offer it too."""
        if step in self.location.done:
            return
        try:
            await send(f"{self.key}-{step}")
        except Undeliverable as error:
            log.info("Left out %s: %s", step, error.reason.code)
            if not quietly:
                await self._explain(phrase("bot.thread_refused", cause=error.reason))
        except MessageGone:
            log.info("Left out %s: the card is gone", step)
        self.mark(step)
        await self.save()

    async def _explain(self, problem: Phrase) -> None:
        await self.tell_once(problem.code, self._words.notice(problem))

    def mark(self, step: str) -> None:
        self.location = self.location.but(done=self.location.done | {step})


async def apologise(app: Publishing, key: str, card: Card, *, once: str | None = None) -> None:
    """Tell the asker that a job gives up. A passing failure is raised, so the job stays open.

    A card's job may give up several times over one result, which `once` names.
    """
    async with app.context.ledger.read() as tx:
        location = await working_notes.get(tx, CardLocation, key)
    if location is None:
        return
    async with publisher_for(app, key, location) as publisher:
        if once:
            await publisher.tell_once(once, card)
        else:
            await publisher.tell("the failure", card)


async def send_unfinished(app: Publishing, key: str, card: Card, sorry: str, once: str) -> None:
    """Send a result privately, since its card could not be drawn in the channel."""
    await apologise(app, key, replace(card, body=(*card.body, line(sorry))), once=once)


async def give_up(app: Publishing, last_words: Callable[[str], Awaitable[None]], key: str) -> None:
    """Run a job's last words. What broke the job may break them too, so plainer ones stand by."""
    try:
        await last_words(key)
    except STORAGE_ERRORS:
        raise
    except Exception:
        log.exception("The usual way to give up failed")
        await apologise(app, key, Words(app.language).notice(phrase("bot.unexpected")))


async def link_to_card(app: Publishing, key: str) -> str | None:
    async with app.context.ledger.read() as tx:
        location = await working_notes.get(tx, CardLocation, key)
    if location and location.posted and (chat := app.chats.get(location.place.scope.platform)):
        return await chat.link(location.posted)
    return None
