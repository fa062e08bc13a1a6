"""Work that has been accepted and is not finished.

A job is asked for again by raising its generation. It is finished only when it has run since the
last request, so many requests merge into one more run and the last is never missed.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, and_, delete, func, select, update

from core.ledger.database import Transaction
from core.ledger.tables import jobs


@dataclass(frozen=True)
class Job:
    kind: str
    subject: str
    platform: str
    workspace: str


async def request(tx: Transaction, job: Job) -> bool:
    """Return whether the job is new, in which case nobody is running it yet."""
    insert = tx.insert(jobs).values(**asdict(job), generation=1, failures=0)
    upsert = insert.on_conflict_do_update(
        index_elements=["kind", "subject"], set_={"generation": jobs.c.generation + 1}
    )
    generation: int = (await tx.execute(upsert.returning(jobs.c.generation))).scalar_one()
    return generation == 1


async def finish(tx: Transaction, job: Job, generation: int) -> int | None:
    """Close the job, or return the later generation that it still has to run for."""
    if (await tx.execute(delete(jobs).where(_is(job), jobs.c.generation == generation))).rowcount:
        return None
    return (await tx.execute(select(jobs.c.generation).where(_is(job)))).scalar()


async def count_failure(tx: Transaction, job: Job) -> int:
    counted = update(jobs).where(_is(job)).values(failures=jobs.c.failures + 1)
    return (await tx.execute(counted.returning(jobs.c.failures))).scalar() or 0


async def count(tx: Transaction) -> int:
    return (await tx.execute(select(func.count()).select_from(jobs))).scalar() or 0


async def unfinished(tx: Transaction, platforms: Collection[str]) -> list[Job]:
    query = select(jobs.c.kind, jobs.c.subject, jobs.c.platform, jobs.c.workspace)
    return [Job(*row) for row in await tx.execute(query.where(jobs.c.platform.in_(platforms)))]


def _is(job: Job) -> ColumnElement[bool]:
    return and_(jobs.c.kind == job.kind, jobs.c.subject == job.subject)
