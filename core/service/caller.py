"""Who asks for a use case."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import TypeVar

from core.locales import Language, Refusal, language_of, phrase
from core.records import TERMINAL, Record, Scope, new_key
from core.secrets import mask_secrets

R = TypeVar("R", bound=Record)


class Role(Enum):
    OUTSIDER = auto()
    """A guest, or someone from another organisation."""
    MEMBER = auto()
    ADMIN = auto()


@dataclass(kw_only=True)
class Caller:
    """One request's sender. Each entrance has its own kind."""

    scope: Scope
    person: str
    language: Language
    """A use case sets it to that of the text or record at hand, so that answers match."""
    idempotency_key: str = field(default_factory=new_key)
    """The same for every repeat of one request."""
    leaked_by: set[str] = field(default_factory=set)
    """Who wrote a secret that has been masked. The entrance tells them to rotate it."""
    via: str = ""
    """The name of the token, where a program acts for `person`."""
    credential: tuple[str, str] | None = None
    """The kind and key of the working note that let the caller in. Waits end when it goes."""
    expires_at: datetime | None = None
    """When the credential runs out. No wait lasts longer."""
    chosen_key: str | None = None
    """The key under which a program may repeat this request, to get the first answer."""
    _masked: set[str] = field(default_factory=set, init=False, repr=False, compare=False)
    """What `mask` has returned. Chat masks a text at once, and its use case asks again."""

    @property
    def is_token(self) -> bool:
        return bool(self.via)

    async def role(self) -> Role:
        """This may ask the platform, so never call it inside a transaction."""
        return Role.OUTSIDER

    async def acknowledge(self) -> None:
        """The caller's vote has passed its first checks, and is about to be stored."""

    def answer_in_language_of(self, text: str) -> None:
        self.language = language_of(text, self.language)

    def mask(self, text: str, author: str | None = None) -> str:
        masked = text if text in self._masked else mask_secrets(text)
        self._masked.add(masked)
        if masked != text:
            self.leaked_by.add(author or self.person)
        return masked

    def optional(self, text: str, limit: int | None = None) -> str:
        """A text as it is stored."""
        if limit and (length := len(text.strip())) > limit:
            raise Refusal(phrase("form.too_long", length=length, limit=limit))
        return self.mask(text).strip()

    def required(self, text: str, limit: int | None = None) -> str:
        if not text.strip():
            raise Refusal(phrase("form.blank"))
        return self.optional(text, limit)

    def mask_parsed(self, record: R) -> R:
        """Parsing undoes escapes, and so may bring out a secret that the text hid."""
        written = record.model_dump_json()
        masked = self.mask(written)
        return record if masked == written else record.model_validate_json(masked)


@dataclass(kw_only=True)
class Operator(Caller):
    """Whoever runs the `magi` command on the ledger itself. No quota applies to them."""

    scope: Scope = TERMINAL
    person: str = ""
    language: Language = Language.EN

    async def role(self) -> Role:
        return Role.ADMIN
