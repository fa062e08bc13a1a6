"""Giving a program that repeats a request the answer that it got the first time."""

import hashlib
from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeVar

from pydantic import BaseModel

from core.ledger import working_notes
from core.ledger.database import Ledger, Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Refusal, phrase
from core.service.caller import Caller
from core.service.errors import Conflict

A = TypeVar("A", bound=BaseModel)


class FirstAnswer(WorkingNote):
    kind: ClassVar[str] = "answer"

    request: str
    """A hash of the request that the key was first used for."""
    answer: str | None = None
    """None until the request has been carried out."""


async def answer_once(
    ledger: Ledger,
    caller: Caller,
    request: BaseModel | None,
    kind: type[A],
    carry_out: Callable[[], Awaitable[A]],
) -> A:
    """A race or a crash may run `carry_out` twice, with one `caller.idempotency_key`.

    A refused request leaves its key free, so that it can be mended and sent again.
    """
    if caller.chosen_key is None:
        return await carry_out()
    key = digest(caller.scope, caller.person, caller.credential, caller.chosen_key)
    claim = FirstAnswer(request=digest(kind.__name__, request and request.model_dump_json()))
    caller.idempotency_key = digest(key, claim.request)

    async with ledger.write() as tx:
        if (first := await _locked(tx, key)) is None:
            await working_notes.put(tx, key, first := claim)
    if first.request != claim.request:
        raise Conflict(phrase("api.key_reused"))
    if first.answer is not None:
        return kind.model_validate_json(first.answer)
    try:
        answer = await carry_out()
    except Refusal:
        async with ledger.write() as tx:
            if await _locked(tx, key) == claim:
                await working_notes.remove(tx, FirstAnswer, key)
        raise
    async with ledger.write() as tx:
        if (first := await _locked(tx, key)) and first.answer and first.request == claim.request:
            return kind.model_validate_json(first.answer)
        await working_notes.put(tx, key, claim.but(answer=answer.model_dump_json()))
    return answer


async def _locked(tx: Transaction, key: str) -> FirstAnswer | None:
    await tx.lock(f"answer/{key}")
    return await working_notes.get(tx, FirstAnswer, key)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
