"""The personas and the settings, as programs see them."""

from typing import Literal, Self

from pydantic import Field

from core.council.personas import NAMES, PERSONA_LIMIT, Persona, PersonaSet, Source
from core.council.units import Unit
from core.locales import Language
from core.records import Scope
from core.service.public.base import Answer, Request, Text


class PublicPersona(Answer):
    name: str
    role: str
    source: Source
    sha256: str
    text: str
    warning: str | None

    @classmethod
    def of(cls, persona: Persona) -> Self:
        return cls(
            name=persona.name,
            role=persona.role,
            source=persona.source,
            sha256=persona.fingerprint.sha256,
            text=persona.text,
            warning=persona.warning.say(Language.EN) if persona.warning else None,
        )


class PersonaList(Answer):
    personas: tuple[PublicPersona, ...]
    """The three units, then the contract that they share."""
    persona_set: PersonaSet


class PersonaRequest(Request):
    unit: Unit | Literal["melchior", "balthasar", "casper", "contract"]
    text: Text = Field(min_length=1, max_length=PERSONA_LIMIT)

    @property
    def name(self) -> str:
        return self.unit if self.unit in NAMES else Unit(self.unit).slug


class PersonaSaved(Answer):
    saved: Literal[True] = True
    persona: PublicPersona
    warnings: tuple[str, ...] = ()


class Config(Answer):
    """Chosen one by one, so that no key or address can get in."""

    version: str
    scope: Scope
    """The channel that the caller is bound to."""
    admin: bool
    models: dict[Unit, str]
    weights: dict[Unit, float] | None
    clerk: bool
    critical_keywords: tuple[str, ...]
    """The operator's own words, if there are any."""
    hourly_limit: int
    """Votes and reviews that the caller may start in a clock hour. 0 is no limit."""


class ConfigAnswer(Answer):
    config: Config
