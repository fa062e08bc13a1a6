"""The service in this process."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationError

from bot.client.interface import Client, Json, Refused
from core.council.history import Filters
from core.council.units import Unit
from core.locales import Language, Refusal
from core.records import new_key
from core.service.caller import Caller
from core.service.errors import NotFound
from core.service.magi import Magi
from core.service.public.plans import PlanRefused, PlanRequest
from core.service.public.votes import VoteRequest, public_decision


@dataclass(frozen=True)
class LocalClient(Client):
    magi: Magi
    caller: Caller

    async def vote(self, request: Json) -> Json:
        with _refusals():
            vote = VoteRequest.model_validate(request)
        return await _answer(self.magi.program_votes.ask(self._writer(), vote))

    async def why(self, seq: int, question: str, unit: str | None) -> tuple[Json, int]:
        with _refusals():
            asked = await self.magi.why.ask(
                self.caller, seq, question, Unit(unit) if unit else None
            )
        await self.magi.start()
        if (answered := await self.magi.foreground.explain(asked.key)) is None:
            raise Refused(404, {"error": f"{asked.id} has been cleared."})
        return public_decision(answered).model_dump(mode="json"), len(asked.why_questions) - 1

    async def history(self, limit: int, search: str = "", **filters: str) -> Json:
        wanted = Filters.model_validate({"words": search, **filters})
        return await _answer(self.magi.program_votes.history(self.caller, limit, wanted))

    async def stats(self) -> Json:
        return await _answer(self.magi.history.statistics(self.caller))

    async def personas(self) -> Json:
        return await _answer(self.magi.program_council.personas(self.caller))

    async def submit_plan(self, request: Json) -> Json:
        with _refusals():
            plan = PlanRequest.model_validate(request)
        return await _answer(self.magi.program_plans.submit(self._writer(), plan))

    async def _result(self, key: str, wait: float) -> Json:
        return await _answer(self.magi.program_votes.result(self.caller, key, wait))

    async def _plan_status(self, key: str, wait: float) -> Json:
        return await _answer(self.magi.program_plans.status(self.caller, key, wait))

    def _writer(self) -> Caller:
        """Each write is a request of its own, with its own warnings."""
        return replace(self.caller, idempotency_key=new_key(), leaked_by=set())


async def _answer(use_case: Awaitable[BaseModel]) -> Json:
    with _refusals():
        return (await use_case).model_dump(mode="json")


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except PlanRefused as refusal:
        raise Refused(422, refusal.failure.model_dump(mode="json")) from None
    except Refusal as refusal:
        status = 404 if isinstance(refusal, NotFound) else 422
        raise Refused(status, {"error": refusal.reason.say(Language.EN)}) from None
    except ValidationError as invalid:
        named = (
            f"{'.'.join(map(str, each['loc'])) or 'request'}: {each['msg']}"
            for each in invalid.errors()
        )
        raise Refused(422, {"error": "; ".join(named).replace("Value error, ", "")}) from None
