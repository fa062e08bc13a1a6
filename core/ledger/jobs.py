"""Work that has been accepted and is not finished.

A job is asked for again by raising its generation. It is finished only when it has run since the
last request, so many requests merge into one more run and the last is never missed.

A scheduled job waits in a table of its own, so it is no work in hand until it is due.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import (
    ColumnElement,
    Executable,
    and_,
    bindparam,
    delete,
    func,
    select,
    tuple_,
    update,
)

from core.ledger.database import Insert, Quick, Transaction
from core.ledger.tables import jobs, scheduled_jobs

_TAKEN_AT_ONCE = 100

_THE_JOB = and_(jobs.c.kind == bindparam("its_kind"), jobs.c.subject == bindparam("its_subject"))
_RUN_AGAIN = Quick(update(jobs).where(_THE_JOB).values(failures=0).returning(jobs.c.generation))
_CLOSE = Quick(
    delete(jobs)
    .where(_THE_JOB, jobs.c.generation == bindparam("generation"))
    .returning(jobs.c.kind)
)
_FAIL = update(jobs).where(_THE_JOB).values(failures=jobs.c.failures + 1)


@dataclass(frozen=True)
class Job:
    kind: str
    subject: str
    platform: str
    workspace: str


async def request(tx: Transaction, job: Job) -> bool:
    """Return whether the job is new, in which case nobody is running it yet."""
    generation: int = await tx.value(_requesting, **vars(job))
    return generation == 1


async def finish(tx: Transaction, job: Job, generation: int) -> int | None:
    """Close the job, or return the later generation that it must run for, with fresh tries."""
    if await tx.run(_CLOSE, **_which(job), generation=generation):
        return None
    later: int | None = await tx.value(_RUN_AGAIN, **_which(job))
    return later


async def count_failure(tx: Transaction, job: Job) -> int:
    return (await tx.execute(_FAIL.returning(jobs.c.failures), _which(job))).scalar() or 0


async def count(tx: Transaction) -> int:
    return (await tx.execute(select(func.count()).select_from(jobs))).scalar() or 0


async def unfinished(tx: Transaction, platforms: Collection[str]) -> list[Job]:
    query = select(jobs.c.kind, jobs.c.subject, jobs.c.platform, jobs.c.workspace)
    return [Job(*row) for row in await tx.execute(query.where(jobs.c.platform.in_(platforms)))]


async def schedule(tx: Transaction, job: Job, at: datetime) -> None:
    """A job that is scheduled already moves to this time."""
    due = {"due_at": int(at.timestamp())}
    insert = tx.insert(scheduled_jobs).values(**vars(job), **due)
    await tx.execute(insert.on_conflict_do_update(index_elements=["kind", "subject"], set_=due))


async def any_due(tx: Transaction, platforms: Collection[str], at: datetime) -> bool:
    query = select(scheduled_jobs.c.kind).where(_due(platforms, at)).limit(1)
    return (await tx.execute(query)).first() is not None


async def take_due(tx: Transaction, platforms: Collection[str], at: datetime) -> list[Job]:
    """Remove some due jobs from the schedule. Of replicas that try at once, one gets each."""
    names, due = scheduled_jobs.c["kind", "subject"], _due(platforms, at)
    some = select(*names).where(due).limit(_TAKEN_AT_ONCE).with_for_update(skip_locked=True)
    taking = delete(scheduled_jobs).where(tuple_(*names).in_(some))
    taken = taking.returning(*names, scheduled_jobs.c.platform, scheduled_jobs.c.workspace)
    return [Job(*row) for row in await tx.execute(taken)]


def _due(platforms: Collection[str], at: datetime) -> ColumnElement[bool]:
    on_time = scheduled_jobs.c.due_at <= int(at.timestamp())
    return and_(on_time, scheduled_jobs.c.platform.in_(platforms))


def _which(job: Job) -> dict[str, str]:
    return {"its_kind": job.kind, "its_subject": job.subject}


@Quick
def _requesting(insert: Insert) -> Executable:
    first = insert(jobs).values(generation=1, failures=0)
    upsert = first.on_conflict_do_update(
        index_elements=["kind", "subject"], set_={"generation": jobs.c.generation + 1}
    )
    return upsert.returning(jobs.c.generation)
