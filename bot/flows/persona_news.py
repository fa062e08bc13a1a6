"""Telling the channel who changed a persona, even if the bot restarts first."""

from typing import ClassVar

from bot.chat.cards import Card
from bot.flows.courier import Delivery, apologise, courier_for, post_in
from bot.flows.routes import JobRoute, Routes
from bot.flows.services import Services
from bot.flows.turn import Turn
from bot.views.personas.editing import Change, news_card
from bot.views.words import Words
from core.council.personas import Source
from core.ledger import working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Language, phrase
from core.records import new_key

ANNOUNCE = "announce-persona"


class News(WorkingNote):
    kind: ClassVar[str] = "persona-news"

    change: Change
    subject: str
    """The name of a persona, or of a built-in set."""
    reach: Source
    person: str
    language: Language

    @property
    def card(self) -> Card:
        return news_card(self.change, self.subject, self.reach, self.person, Words(self.language))


async def announce(
    turn: Turn, tx: Transaction, change: Change, subject: str, reach: Source
) -> None:
    key = new_key()
    news = News(
        change=change, subject=subject, reach=reach, person=turn.actor, language=turn.language
    )
    await working_notes.put(tx, key, news)
    await working_notes.put(tx, key, post_in(turn, turn.interaction.place.but(thread=None)))
    await turn.app.request(tx, ANNOUNCE, key, turn.scope)


async def _post(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        news = await working_notes.get(tx, News, key)
        delivery = await working_notes.get(tx, Delivery, key)
    if news and delivery:
        async with courier_for(app, key, delivery) as courier:
            await courier.show(news.card, "result")
    await _forget(app, key)


async def _tell_editor(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        news = await working_notes.get(tx, News, key)
    if news:
        await apologise(app, key, Words(news.language).notice(phrase("persona.not_announced")))
    await _forget(app, key)


async def _forget(app: Services, key: str) -> None:
    async with app.ledger.write() as tx:
        await working_notes.remove(tx, News, key)
        await working_notes.remove(tx, Delivery, key)


routes = Routes(jobs={ANNOUNCE: JobRoute(_post, give_up=_tell_editor)})
