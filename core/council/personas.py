"""The texts that make each unit who it is, and where they come from."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from core.council.opinion import Fingerprint
from core.council.units import Unit
from core.locales import Phrase

CONTRACT = "contract"
NAMES = (*(unit.slug for unit in Unit), CONTRACT)
BRIEF = "brief"
"""A channel's background. It is no persona, but is edited and kept like one."""
EDITABLE = (*NAMES, BRIEF)
PERSONA_LIMIT = 20_000
BRIEF_LIMIT = 3_000

_TITLE = re.compile(r"\A#+[ \t]*(.*)")
_UNIT_NAME = re.compile(r"(?:melchior|balthasar|casper)(?:[- ]?\d)?", re.IGNORECASE)


class PersonaSet(StrEnum):
    CLASSIC = "classic"
    WORKPLACE = "workplace"


class Source(StrEnum):
    BUILT_IN = "built-in"
    FILE = "file"
    WORKSPACE = "workspace"
    CHANNEL = "channel"


@dataclass(frozen=True)
class Persona:
    """A unit's text, or the contract that all three share."""

    name: str
    text: str
    source: Source
    warning: Phrase | None = None

    @property
    def fingerprint(self) -> Fingerprint:
        digest = hashlib.sha256(self.text.encode()).hexdigest()
        return Fingerprint(source=self.source, sha256=digest)

    @property
    def role(self) -> str:
        """The title without the unit's name: `# CASPER-3: Woman` gives `Woman`."""
        title = _TITLE.match(self.text)
        return _UNIT_NAME.sub("", title[1]).strip(" \t#:：·・—–-|()（）")[:40] if title else ""


Personas = Mapping[str, Persona]


@cache
def built_in(name: str, persona_set: PersonaSet = PersonaSet.CLASSIC) -> Persona:
    folder = files("personas")
    if persona_set is not PersonaSet.CLASSIC and name != CONTRACT:
        folder /= persona_set
    return Persona(name, (folder / f"{name}.md").read_text("utf-8").strip(), Source.BUILT_IN)
