"""One person's command, click or submit, as a flow sees it."""

from dataclasses import dataclass

from bot.chat.cards import Card, File
from bot.chat.commands import Catalogue
from bot.chat.ports import Chat, Interaction
from bot.publishing.location import ChatCaller
from bot.views.words import Words
from core.locales import phrase
from core.locales.phrases import Argument
from core.service.magi import Magi


@dataclass(frozen=True)
class Request:
    magi: Magi
    catalogue: Catalogue
    chat: Chat
    caller: ChatCaller

    @property
    def interaction(self) -> Interaction:
        return self.caller.interaction

    @property
    def words(self) -> Words:
        return Words(self.caller.language)

    def count_each_submit(self) -> None:
        """For a form in which submitting the same values again is a new request."""
        self.caller.idempotency_key = idempotency_key_of(self.interaction)

    async def tell(self, code: str, /, **args: Argument) -> None:
        await self.interaction.tell(self.words.notice(phrase(code, **args)))

    async def send(self, file: File, code: str, /, **args: Argument) -> None:
        await self.interaction.tell(self.words.notice(phrase(code, **args)), file)

    async def turn_page(self, card: Card) -> None:
        """Redraw the private message that was clicked. A public one is never overwritten."""
        show = self.interaction.tell if self.interaction.clicked else self.interaction.replace
        await show(card)


def idempotency_key_of(interaction: Interaction) -> str:
    scope = interaction.place.scope
    return f"{scope.platform}/{scope.workspace}/{interaction.idempotency_key}"
