"""One person's command, click or submit, as a flow sees it."""

from dataclasses import dataclass, field

from bot.chat.events import Said
from bot.chat.ports import Interaction
from bot.flows.services import Services
from bot.views.words import Words
from core.locales import Language, Phrase, Refusal, language_of, phrase
from core.records import Scope
from core.secrets import mask_secrets
from core.service.caller import Role


@dataclass
class Turn:
    app: Services
    interaction: Interaction
    language: Language
    pasted_secrets: set[str] = field(default_factory=set)
    """Who wrote a key or token that this turn has masked."""

    @property
    def actor(self) -> str:
        return self.interaction.actor

    @property
    def scope(self) -> Scope:
        return self.interaction.place.scope

    @property
    def words(self) -> Words:
        return Words(self.language)

    @property
    def delivery(self) -> str:
        return f"{self.scope.platform}/{self.scope.workspace}/{self.interaction.idempotency_key}"

    def answer_in_language_of(self, text: str) -> None:
        self.language = language_of(text, self.language)

    def mask(self, text: str, message: Said | None = None) -> str:
        """Mask keys and tokens. Whoever wrote them is told to rotate them when the flow ends."""
        masked = mask_secrets(text)
        if masked != text:
            self.pasted_secrets.add(
                message.author if message and not message.by_bot else self.actor
            )
        return masked

    async def tell(self, message: Phrase) -> None:
        await self.interaction.tell(self.words.notice(message))

    async def role(self) -> Role:
        if self.actor in self.app.settings.admins:
            return Role.ADMIN
        role = await self.interaction.role()
        if role is Role.OUTSIDER and self.app.settings.allow_guests:
            return Role.MEMBER
        return role

    async def require_member(self) -> None:
        if await self.role() is Role.OUTSIDER:
            raise Refusal(phrase("bot.members_only"))

    async def require_admin(self) -> None:
        if await self.role() is not Role.ADMIN:
            raise Refusal(phrase("bot.admins_only"))
