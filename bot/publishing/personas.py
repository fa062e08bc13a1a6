"""Telling the channel who changed a persona, even if the bot restarts first."""

from typing import ClassVar

from bot.chat.cards import Card
from bot.publishing.location import CardLocation, location_for
from bot.publishing.publisher import Publishing, apologise, publisher_for
from bot.views.personas.editing import change_card
from bot.views.senders import writer_named
from bot.views.words import Words
from core.council.active_personas import Change
from core.council.personas import Source
from core.jobs.queue import JobKind
from core.ledger import working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Language, phrase
from core.records import new_key
from core.service.events import PersonaChanged

ANNOUNCE = "announce-persona"


class PersonaChangeNotice(WorkingNote):
    kind: ClassVar[str] = "persona-news"

    change: Change
    subject: str
    """The name of a persona, or of a built-in set."""
    reach: Source
    person: str
    via: str = ""
    language: Language

    @property
    def card(self) -> Card:
        words = Words(self.language)
        by = writer_named(self.person, self.via, words)
        return change_card(self.change, self.subject, self.reach, by, words)


async def on_change(app: Publishing, tx: Transaction, event: PersonaChanged) -> None:
    caller = event.caller
    key, location = new_key(), location_for(caller, caller.language)
    notice = PersonaChangeNotice(
        change=event.change,
        subject=event.subject,
        reach=event.reach,
        person=caller.person,
        via=caller.via,
        language=caller.language,
    )
    await working_notes.put(tx, key, notice)
    await working_notes.put(tx, key, location.but(place=location.place.but(thread=None)))
    await app.context.request(tx, ANNOUNCE, key, caller.scope)


async def _post(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        notice = await working_notes.get(tx, PersonaChangeNotice, key)
        location = await working_notes.get(tx, CardLocation, key)
    if notice and location:
        async with publisher_for(app, key, location) as publisher:
            await publisher.show(notice.card, "result")
    await _forget(app, key)


async def _tell_editor(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        notice = await working_notes.get(tx, PersonaChangeNotice, key)
    if notice:
        await apologise(app, key, Words(notice.language).notice(phrase("persona.not_announced")))
    await _forget(app, key)


async def _forget(app: Publishing, key: str) -> None:
    async with app.context.ledger.write() as tx:
        await working_notes.remove(tx, PersonaChangeNotice, key)
        await working_notes.remove(tx, CardLocation, key)


JOBS = {ANNOUNCE: JobKind(_post, give_up=_tell_editor)}
