"""What a channel, or a whole workspace, has chosen."""

from pydantic import Json
from sqlalchemy import delete, select

from core.council.personas import PersonaSet
from core.ledger.database import Quick, Transaction
from core.ledger.tables import GIVEN_SCOPE, in_scope, in_workspace, preferences
from core.method.sign_off import ApprovalRules
from core.records import Record, Scope

WHOLE_WORKSPACE = ""
"""The channel of a row that applies to every channel."""

_CHOSEN = Quick(
    select(preferences.c.name, preferences.c.value)
    .where(in_workspace(preferences, GIVEN_SCOPE))
    .where(preferences.c.channel.in_((WHOLE_WORKSPACE, GIVEN_SCOPE.channel)))
    .order_by(preferences.c.channel)  # the channel's own choice comes last, and wins
)


class Preferences(Record):
    persona_set: PersonaSet = PersonaSet.CLASSIC
    terminal: bool = False
    method_mode: bool = False
    look_back: bool = True
    """A person's own choice, and not a channel's."""
    approval_rules: Json[ApprovalRules] = ApprovalRules()


async def of(tx: Transaction, scope: Scope) -> Preferences:
    chosen = await tx.run(_CHOSEN, **scope.model_dump())
    return Preferences.model_validate({row[0]: row[1] for row in chosen})


async def choose(tx: Transaction, scope: Scope, name: str, value: str | bool) -> None:
    insert = tx.insert(preferences).values(**scope.model_dump(), name=name, value=str(value))
    await tx.execute(
        insert.on_conflict_do_update(
            index_elements=list(preferences.primary_key), set_={"value": str(value)}
        )
    )


async def forget(tx: Transaction, scope: Scope, name: str) -> None:
    """Let the workspace's choice apply to the channel again."""
    where = (in_scope(preferences, scope), preferences.c.name == name)
    await tx.execute(delete(preferences).where(*where))
