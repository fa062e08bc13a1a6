"""Personas edited in chat. Every version is kept."""

from pydantic import AwareDatetime, Field
from sqlalchemy import exists, select

from core.council.personas import Source
from core.ledger.database import Transaction
from core.ledger.preferences import WHOLE_WORKSPACE
from core.ledger.tables import in_workspace, persona_versions
from core.records import Scope, Scoped, new_key, now

_later = persona_versions.alias("later")
_IS_LATEST = ~exists().where(
    *(_later.c[name] == persona_versions.c[name] for name in ("platform", "workspace", "channel")),
    _later.c.name == persona_versions.c.name,
    _later.c.number > persona_versions.c.number,
)


class PersonaVersion(Scoped):
    key: str = Field(default_factory=new_key)
    name: str
    number: int
    text: str
    """Empty for a reset, after which the next wider source applies again."""
    author: str
    created_at: AwareDatetime = Field(default_factory=now)

    @property
    def source(self) -> Source:
        return Source.WORKSPACE if self.channel == WHOLE_WORKSPACE else Source.CHANNEL


async def in_force(tx: Transaction, scope: Scope) -> dict[str, PersonaVersion]:
    query = (
        select(persona_versions.c.body)
        .where(in_workspace(persona_versions, scope), _IS_LATEST)
        .where(persona_versions.c.channel.in_((WHOLE_WORKSPACE, scope.channel)))
        .order_by(persona_versions.c.channel)  # the channel's own text comes last, and wins
    )
    return {each.name: each for each in await tx.records(PersonaVersion, query) if each.text}
