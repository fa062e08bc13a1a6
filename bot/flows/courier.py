"""Getting a record's card and its thread to the channel, once, or else to the person who asked."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import ClassVar

from bot.chat.cards import Card, File, Small
from bot.chat.ports import Chat, MessageGone, Place, Posted, Reply, Undeliverable
from bot.flows.routes import JobFlow
from bot.flows.services import Services
from bot.flows.spending import check_allowance
from bot.flows.turn import Turn
from bot.views.words import Words, dotted
from core.ledger import working_notes
from core.ledger.database import STORAGE_ERRORS, Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Language, Phrase, phrase

log = logging.getLogger(__name__)


class Delivery(WorkingNote):
    """Where a card belongs and how far it has got. Only the card's job changes it."""

    kind: ClassVar[str] = "card"

    place: Place
    reply: Reply
    language: Language
    announced: bool = False
    posted: Posted | None = None
    thread: Place | None = None
    done: frozenset[str] = frozenset()


async def public_answer(turn: Turn) -> Delivery:
    """Promise the actor a vote's card in this place, unless they are over a limit."""
    await check_allowance(turn)
    reply = await turn.interaction.announce()
    return Delivery(
        place=turn.interaction.place, reply=reply, language=turn.language, announced=True
    )


def post_in(turn: Turn, place: Place) -> Delivery:
    """A card that is not the direct answer to the interaction."""
    return Delivery(place=place, reply=turn.interaction.reply, language=turn.language)


async def adopt_clicked(turn: Turn, tx: Transaction, key: str, done: frozenset[str]) -> None:
    """An imported record does not know where its card is, until someone clicks on it."""
    clicked = turn.interaction.clicked
    if clicked and await working_notes.get(tx, Delivery, key) is None:
        await working_notes.put(
            tx, key, post_in(turn, clicked.place).but(posted=clicked, done=done)
        )


@asynccontextmanager
async def courier_for(app: Services, key: str, delivery: Delivery) -> AsyncIterator["Courier"]:
    courier = Courier(app, key, delivery, stored=delivery)
    yield courier
    await courier.save()


@dataclass
class Courier:
    app: Services
    key: str
    delivery: Delivery
    stored: Delivery

    @property
    def _chat(self) -> Chat:
        return self.app.chats[self.delivery.place.scope.platform]

    @property
    def _words(self) -> Words:
        return Words(self.delivery.language)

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
            elif self.delivery.posted is None:
                await self._explain(phrase("bot.result_follows", cause=cause))
            return False
        if result:
            self._mark(result)
        return True

    async def reply(self, step: str, card: Card, title: str) -> None:
        async def post(key: str) -> None:
            await self._chat.post(await self._thread(title), card, key=key)

        await self._add(step, post)

    async def attach(self, step: str, file: File, title: str | None = None) -> None:
        """With a title the file goes into the card's thread; without, beside the card."""

        async def upload(key: str) -> None:
            assert self.delivery.posted
            place = await self._thread(title) if title else self.delivery.posted.place
            await self._chat.attach(place, file, key=key)

        await self._add(step, upload, quietly=True)

    async def tell(self, subject: str, card: Card) -> None:
        try:
            await self._chat.tell(self.delivery.reply, card)
        except Undeliverable as error:
            log.warning("Nobody can be told of %s: %s", subject, error.reason.code)

    async def tell_once(self, step: str, card: Card) -> None:
        if step in self.delivery.done:
            return
        await self.tell(step, card)
        self._mark(step)
        await self.save()

    async def save(self) -> None:
        if (delivery := self.delivery) != self.stored:
            await self.app.ledger.insist(lambda tx: working_notes.put(tx, self.key, delivery))
            self.stored = delivery

    async def _draw(self, card: Card) -> None:
        delivery = self.delivery
        answering = delivery.reply if delivery.announced else None
        if delivery.posted:
            await self._chat.edit(delivery.posted, card, answering=answering)
            return
        posted = await self._chat.post(delivery.place, card, key=self.key, answering=answering)
        self.delivery = delivery.but(posted=posted)
        await self.save()

    async def _thread(self, title: str) -> Place:
        assert self.delivery.posted
        thread = self.delivery.thread or await self._chat.open_thread(self.delivery.posted, title)
        self.delivery = self.delivery.but(thread=thread)
        return thread

    async def _add(
        self, step: str, send: Callable[[str], Awaitable[None]], *, quietly: bool = False
    ) -> None:
        """What the platform refuses for good is left out: the card's buttons offer it too."""
        if step in self.delivery.done:
            return
        try:
            await send(f"{self.key}-{step}")
        except Undeliverable as error:
            log.info("Left out %s: %s", step, error.reason.code)
            if not quietly:
                await self._explain(phrase("bot.thread_refused", cause=error.reason))
        except MessageGone:
            log.info("Left out %s: the card is gone", step)
        self._mark(step)
        await self.save()

    async def _explain(self, problem: Phrase) -> None:
        await self.tell_once(problem.code, self._words.notice(problem))

    def _mark(self, step: str) -> None:
        self.delivery = self.delivery.but(done=self.delivery.done | {step})


async def apologise(app: Services, key: str, card: Card, *, once: str | None = None) -> None:
    """Tell the asker that a job gives up. A passing failure is raised, so the job stays open.

    A card's job may give up several times over one result, which `once` names.
    """
    async with app.ledger.read() as tx:
        delivery = await working_notes.get(tx, Delivery, key)
    if delivery is None:
        return
    async with courier_for(app, key, delivery) as courier:
        if once:
            await courier.tell_once(once, card)
        else:
            await courier.tell("the failure", card)


async def give_up(app: Services, flow: JobFlow, key: str) -> None:
    """Run a job's last words. What broke the job may break them too, so plainer ones stand by."""
    try:
        await flow(app, key)
    except STORAGE_ERRORS:
        raise
    except Exception:
        log.exception("The usual way to give up failed")
        words = Words(app.settings.language or Language.EN)
        await apologise(app, key, words.notice(phrase("bot.unexpected")))
