"""Where a record's card goes, which the person who asked for it decides."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import AwareDatetime

from bot.chat.ports import Interaction, Place, Posted, Reply
from core.ledger import working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Language
from core.records import now
from core.service.caller import Caller, Role


class CardLocation(WorkingNote):
    """Where a card belongs and how far it has got. Only the card's job changes it."""

    kind: ClassVar[str] = "card"

    place: Place
    reply: Reply
    language: Language
    created_at: AwareDatetime | None = None
    """None if the first release stored it."""
    announced: bool = False
    posted: Posted | None = None
    thread: Place | None = None
    done: frozenset[str] = frozenset()


@dataclass(kw_only=True)
class ChatCaller(Caller):
    interaction: Interaction
    thread: Place | None = None
    """Set where the card goes under a message, and is not the interaction's own answer."""
    announced: Reply | None = None

    async def role(self) -> Role:
        return await self.interaction.role()

    async def acknowledge(self) -> None:
        if self.thread is None:
            self.announced = self.interaction.promise()

    def location(self, language: Language) -> CardLocation:
        place, reply = (
            self.thread or self.interaction.place,
            self.announced or self.interaction.reply,
        )
        return CardLocation(
            place=place,
            reply=reply,
            language=language,
            announced=bool(self.announced),
            created_at=now(),
        )


async def adopt_clicked(tx: Transaction, caller: ChatCaller, key: str, *done: str) -> None:
    """An imported record does not know where its card is, until someone clicks on it."""
    clicked = caller.interaction.clicked
    if clicked and await working_notes.get(tx, CardLocation, key) is None:
        location = CardLocation(
            place=clicked.place, reply=caller.interaction.reply, language=caller.language
        )
        await working_notes.put(tx, key, location.but(posted=clicked, done=frozenset(done)))


def location_for(caller: Caller, language: Language) -> CardLocation:
    """What comes from outside the chat, as a token's request does, goes to the channel itself."""
    if isinstance(caller, ChatCaller):
        return caller.location(language)
    place = Place(scope=caller.scope)
    return CardLocation(
        place=place,
        reply=Reply(person=caller.person, place=place),
        language=language,
        created_at=now(),
    )
