"""Posted plans and their revisions."""

from collections.abc import Collection
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Select, insert, select, update

from core.ledger.database import Transaction
from core.ledger.decision_columns import folded
from core.ledger.tables import in_scope, in_workspace, plans, revisions
from core.method.review import PostedPlan, Revision
from core.records import Scope, now

_BODY = select(plans.c.body)
_NEWEST_FIRST = _BODY.order_by(plans.c.seq.desc())


async def add(tx: Transaction, plan: PostedPlan) -> None:
    identity = {"key": plan.key, **plan.scope.model_dump(), "seq": plan.seq, "author": plan.author}
    await tx.execute(insert(plans).values(**identity, **_state(plan)))


async def save(tx: Transaction, plan: PostedPlan) -> None:
    """Store a plan that was read with `lock`."""
    await tx.execute(update(plans).where(plans.c.key == plan.key).values(_state(plan)))


async def get(tx: Transaction, key: str) -> PostedPlan | None:
    return next(iter(await _read(tx, _BODY.where(plans.c.key == key))), None)


async def by_key(tx: Transaction, keys: Collection[str]) -> dict[str, PostedPlan]:
    found = await tx.records(PostedPlan, _BODY.where(plans.c.key.in_(keys)))
    return {each.key: each for each in found}


async def with_goal(tx: Transaction, scope: Scope, goal: str) -> list[PostedPlan]:
    holds = plans.c.body.contains(f'"goal":{to_json(goal).decode()}', autoescape=True)
    return await tx.records(PostedPlan, _NEWEST_FIRST.where(in_scope(plans, scope), holds))


async def numbered(
    tx: Transaction, scope: Scope, seq: int, *, lock: bool = False
) -> PostedPlan | None:
    query = _BODY.where(in_scope(plans, scope), plans.c.seq == seq)
    return next(iter(await _read(tx, query.with_for_update() if lock else query)), None)


async def of_channel(tx: Transaction, scope: Scope, limit: int) -> list[PostedPlan]:
    return await _read(tx, _NEWEST_FIRST.where(in_scope(plans, scope)).limit(limit))


async def latest(tx: Transaction, limit: int, *wanted: ColumnElement[bool]) -> list[PostedPlan]:
    return await _read(tx, _NEWEST_FIRST.where(*wanted).limit(limit))


async def under_review(tx: Transaction, scope: Scope, naming: str = "") -> list[PostedPlan]:
    """The channel's plans that are neither signed off nor withdrawn, newest first.

    With `naming`, only those that hold that person's id are read.
    """
    holds = plans.c.body.contains(naming, autoescape=True)
    found = await tx.records(PostedPlan, _NEWEST_FIRST.where(in_scope(plans, scope), holds))
    return [await _whole(tx, plan) for plan in found if plan.under_review]


async def of_author(tx: Transaction, scope: Scope, author: str, limit: int) -> list[PostedPlan]:
    """One person's plans from every channel of the workspace."""
    query = _NEWEST_FIRST.where(in_workspace(plans, scope), plans.c.author == author).limit(limit)
    return await _read(tx, query)


async def add_revision(tx: Transaction, revision: Revision) -> None:
    body = revision.model_dump_json()
    await tx.execute(
        insert(revisions).values(plan_key=revision.plan_key, number=revision.number, body=body)
    )


async def revision(tx: Transaction, plan_key: str, number: int) -> Revision:
    """Every number from 1 to the plan's current revision exists."""
    query = select(revisions.c.body).where(
        revisions.c.plan_key == plan_key, revisions.c.number == number
    )
    return Revision.model_validate_json((await tx.execute(query)).scalar_one())


def columns_of(plan: PostedPlan) -> dict[str, Any]:
    """What the history's filters and the statistics read in place of the body."""
    done = plan.signed_off_at
    return {
        "created_at": int(plan.created_at.timestamp()),
        "search": folded(plan.goal),
        "sign_off_seconds": done and max(round((done - plan.created_at).total_seconds()), 0),
    }


async def _read(tx: Transaction, query: Select[Any]) -> list[PostedPlan]:
    return [await _whole(tx, plan) for plan in await tx.records(PostedPlan, query)]


async def _whole(tx: Transaction, plan: PostedPlan) -> PostedPlan:
    """The first release kept a plan's writers, and whether it is finished, in its revisions."""
    if plan.writers:
        return plan
    every = [await revision(tx, plan.key, number) for number in range(1, plan.revision + 1)]
    return plan.but(writers=tuple(each.writer for each in every)).tracking(every[-1].plan)


def _state(plan: PostedPlan) -> dict[str, Any]:
    return {
        "updated_at": int(now().timestamp()),
        "body": plan.model_dump_json(),
        **columns_of(plan),
    }
