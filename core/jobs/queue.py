"""What the service and the application ask of a job queue."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from core.ledger.database import Transaction
from core.ledger.jobs import Job

Work = Callable[[Job], Awaitable[None]]
Closing = Callable[[Transaction], Awaitable[None]]


Owner = TypeVar("Owner")


@dataclass(frozen=True)
class JobKind(Generic[Owner]):
    """A job's functions, which take what they work with and the key of their subject."""

    run: Callable[[Owner, str], Awaitable[Any]]
    give_up: Callable[[Owner, str], Awaitable[None]]
    uses_model: bool = False


class Runner(Protocol):
    async def __call__(self, job: Job, closing: Closing | None = None) -> None:
        """Run the job to its end. `closing` joins the transaction that closes it."""


class Requests(Protocol):
    async def request(self, tx: Transaction, job: Job) -> None:
        """Have the job run once more after this transaction commits, and never twice at a time."""


class Queue(Requests, Protocol):
    async def start(self, work: Runner, platforms: Collection[str]) -> None:
        """Begin to run these platforms' jobs, those left by an earlier process included."""

    async def drain(self, seconds: float) -> None:
        """Let running jobs finish, then stop. What is left stays stored."""
