"""What both sides offer. It speaks the API's JSON, so that the gate need not load our records."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

Json = dict[str, Any]

_ONE_WAIT = 25
"""Seconds. Less than proxies let a request be silent."""
_PAUSE = 0.5
_LONGEST_OUTAGE = 600
"""Seconds after which a wait with no end of its own gives a server up."""


class Refused(Exception):
    """MAGI said no. `answer` is the API's error, with the problems of a refused plan."""

    def __init__(self, status: int, answer: Json) -> None:
        super().__init__(answer["error"])
        self.status, self.answer = status, answer


class Unreachable(OSError):
    """The server gave no answer."""


class Client(ABC):
    @abstractmethod
    async def vote(self, request: Json) -> Json: ...

    @abstractmethod
    async def why(self, seq: int, question: str, unit: str | None) -> tuple[Json, int]:
        """The decision once the units have answered, and the place of the question in it."""

    @abstractmethod
    async def history(self, limit: int, search: str = "", **filters: str) -> Json: ...

    @abstractmethod
    async def stats(self) -> Json: ...

    @abstractmethod
    async def personas(self) -> Json: ...

    @abstractmethod
    async def submit_plan(self, request: Json) -> Json: ...

    @abstractmethod
    async def _result(self, key: str, wait: float) -> Json: ...

    @abstractmethod
    async def _plan_status(self, key: str, wait: float) -> Json: ...

    async def result(self, key: str, wait: float = 0) -> Json:
        """A decision by its key or number, as soon as it is finished or the time is up."""
        return await until(partial(self._result, key), is_finished, wait)

    async def follow(self, key: str, show: Callable[[Json], None]) -> Json:
        """Show the decision about once a second, until it is finished."""

        async def read(_: float) -> Json:
            show(decision := await self._result(key, 1))
            return decision

        return await until(read, is_finished, math.inf)

    async def plan_status(self, key: str, wait: float = 0) -> Json:
        """As soon as people have answered or the time is up."""
        return await until(partial(self._plan_status, key), lambda s: not s["waiting"], wait)

    async def answer_to(self, sent: Json, wait: float) -> Json:
        """The status that a submission has after the wait, with the submission's warnings."""
        if not (wait and sent["waiting"]):
            return sent
        return await self.plan_status(sent["key"], wait) | {"warnings": sent["warnings"]}

    async def review_of(self, status: Json, wait: float) -> Json:
        """The status with the council's review, as soon as that is finished or the time is up."""
        review = status["council"] and await self.result(status["council"]["key"], wait)
        return status | {"council": review}


def is_finished(decision: Json) -> bool:
    state = decision["state"]
    return not (state == "open" or (state == "decided" and decision["adviceState"] == "awaited"))


def is_signed_off(status: Json) -> bool:
    return status["state"] in ("approved", "done")


async def until(
    read: Callable[[float], Awaitable[Json]], is_ready: Callable[[Json], bool], seconds: float
) -> Json:
    """One long wait out of short ones. A server that is away may come back meanwhile."""
    clock = asyncio.get_running_loop().time
    deadline, heard = clock() + seconds, clock()
    while True:
        try:
            record = await read(min(max(deadline - clock(), 0), _ONE_WAIT))
            if is_ready(record) or clock() >= deadline:
                return record
            heard = clock()
        except Unreachable:
            if clock() >= (deadline if math.isfinite(deadline) else heard + _LONGEST_OUTAGE):
                raise
        await asyncio.sleep(_PAUSE)  # a server that is stopping ends every wait at once
