"""Keeping for one person, for a few days, what is too long for a button."""

from typing import ClassVar, TypeVar

from core.ledger import working_notes
from core.ledger.working_notes import WorkingNote
from core.locales import phrase
from core.records import Scope, new_key
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import NotFound


class Stashed(WorkingNote):
    kind: ClassVar[str] = "stash"

    scope: Scope | None = None
    person: str = ""


S = TypeVar("S", bound=Stashed)


class Stash(UseCases):
    async def put(self, caller: Caller, stashed: Stashed, key: str = "") -> str:
        key = key or new_key()
        async with self.ledger.write() as tx:
            await working_notes.put(tx, key, stashed.but(scope=caller.scope, person=caller.person))
        return key

    async def get(self, caller: Caller, kind: type[S], key: str) -> S:
        async with self.ledger.read() as tx:
            stashed = await working_notes.get(tx, kind, key)
        if stashed is None or (stashed.scope, stashed.person) != (caller.scope, caller.person):
            raise NotFound(phrase("form.expired"))
        return stashed

    async def remove(self, caller: Caller, key: str) -> None:
        await self.get(caller, Stashed, key)
        async with self.ledger.write() as tx:
            await working_notes.remove(tx, Stashed, key)
