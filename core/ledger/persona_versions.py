"""Personas edited in chat. Every version is kept."""

from sqlalchemy import exists, select

from core.council.active_personas import Edits, PersonaVersion
from core.ledger.database import Duplicate, Quick, Transaction
from core.ledger.preferences import WHOLE_WORKSPACE
from core.ledger.tables import GIVEN_SCOPE, in_workspace, persona_versions
from core.records import Scope

_REACHING = select(persona_versions.c.body).where(
    in_workspace(persona_versions, GIVEN_SCOPE),
    persona_versions.c.channel.in_((WHOLE_WORKSPACE, GIVEN_SCOPE.channel)),
)
_later = persona_versions.alias("later")
_IS_LATEST = ~exists().where(
    *(_later.c[name] == persona_versions.c[name] for name in ("platform", "workspace", "channel")),
    _later.c.name == persona_versions.c.name,
    _later.c.number > persona_versions.c.number,
)
# The channel's own version comes last, and wins.
_IN_FORCE = Quick(_REACHING.where(_IS_LATEST).order_by(persona_versions.c.channel))


async def add(tx: Transaction, version: PersonaVersion) -> None:
    """Raises Duplicate if the key or the number is taken."""
    columns = version.model_dump(include=set(persona_versions.c.keys()))
    insert = tx.insert(persona_versions).values(**columns, body=version.model_dump_json())
    if not (await tx.execute(insert.on_conflict_do_nothing())).rowcount:
        raise Duplicate


async def in_force(tx: Transaction, scope: Scope) -> dict[str, PersonaVersion]:
    versions = await tx.records(PersonaVersion, _IN_FORCE, **scope.model_dump())
    return {each.name: each for each in versions if each.text}


async def edits(tx: Transaction, scope: Scope, name: str) -> Edits:
    query = _REACHING.where(persona_versions.c.name == name, _IS_LATEST)
    versions = await tx.records(PersonaVersion, query, **scope.model_dump())
    return Edits({each.source: each for each in versions})


async def newest_first(tx: Transaction, scope: Scope, name: str) -> list[PersonaVersion]:
    """The channel's versions and its workspace's, together."""
    query = _REACHING.where(persona_versions.c.name == name)
    versions = await tx.records(PersonaVersion, query, **scope.model_dump())
    return sorted(versions, key=lambda each: (each.created_at, each.number), reverse=True)
