"""Who sits on the council in one channel, and the versions that were written in chat."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pydantic import AwareDatetime, Field

from core.council.personas import Personas, PersonaSet, Source
from core.records import Scoped, new_key, now


class Change(StrEnum):
    """Each value is the code of the sentence that announces it."""

    EDITED = "persona.news_edited"
    RESTORED = "persona.news_restored"
    RESET = "persona.news_reset"
    CHOSE_SET = "persona.news_set"


class PersonaVersion(Scoped):
    key: str = Field(default_factory=new_key)
    name: str
    number: int
    text: str
    """Empty for a reset, after which the next wider source applies again."""
    author: str
    via: str = ""
    """The name of the token that sent it, whose owner is the author."""
    created_at: AwareDatetime = Field(default_factory=now)

    @property
    def source(self) -> Source:
        return Source.CHANNEL if self.channel else Source.WORKSPACE


@dataclass(frozen=True)
class Edits:
    """One persona's latest version for a channel, and for its workspace."""

    latest: dict[Source, PersonaVersion]

    @property
    def count(self) -> int:
        """Grows with every change, so an editor can tell that someone else was first."""
        return sum(version.number for version in self.latest.values())

    def text_of(self, source: Source) -> str:
        return self.latest[source].text if source in self.latest else ""

    def next_number(self, source: Source) -> int:
        return self.latest[source].number + 1 if source in self.latest else 1


@dataclass(frozen=True)
class ActivePersonas:
    personas: Personas
    versions: Mapping[str, PersonaVersion]
    """For those personas that were edited in chat, and for the brief."""
    persona_set: PersonaSet

    def text_of(self, name: str) -> str:
        """A persona's text or the brief, which is empty where there is none."""
        found = self.personas.get(name) or self.versions.get(name)
        return found.text if found else ""
