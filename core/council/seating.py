"""Who sits on the council in one channel."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from core.council.personas import Persona, Personas, PersonaSet, load_personas
from core.ledger import persona_versions, preferences
from core.ledger.database import Transaction
from core.ledger.persona_versions import PersonaVersion
from core.records import Scope


@dataclass(frozen=True)
class Seating:
    personas: Personas
    versions: Mapping[str, PersonaVersion]
    """For those personas that were edited in chat."""
    persona_set: PersonaSet


async def seating_in(tx: Transaction, scope: Scope, folder: Path | None) -> Seating:
    """The texts in force: the channel's, else the workspace's, else a file, else built in."""
    chosen = (await preferences.of(tx, scope)).persona_set
    versions = await persona_versions.in_force(tx, scope)
    edited = {name: Persona(name, each.text, each.source) for name, each in versions.items()}
    return Seating({**load_personas(folder, chosen), **edited}, versions, chosen)
