"""The tokens that programs call with. They are working notes, so no export holds them."""

from typing import ClassVar

from pydantic import AwareDatetime, Field
from sqlalchemy import select

from core.ledger.database import Transaction
from core.ledger.tables import working_notes
from core.ledger.working_notes import WorkingNote
from core.records import Scope, now


class Token(WorkingNote):
    kind: ClassVar[str] = "token"

    digest: str
    """The SHA-256 of the secret, and the key of the note. The secret is stored nowhere."""
    name: str
    scope: Scope
    owner: str
    admin: bool
    created_at: AwareDatetime = Field(default_factory=now)


async def oldest_first(tx: Transaction) -> list[Token]:
    found = await tx.records(Token, select(working_notes.c.body).filter_by(kind=Token.kind))
    return sorted(found, key=lambda token: token.created_at)
