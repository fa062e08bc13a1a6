import asyncio
import json

import pytest
from sqlalchemy import select

from core.ledger import tables
from core.locales import Refusal
from core.method.plan import Status
from core.method.plan_draft import Base
from core.records import new_key
from core.service.errors import Conflict, NotFound, OverLimit
from tests.core.service.conftest import by, work
from tests.core.service.test_votes import decided
from tests.scenarios.plans import FIELDS, JSON, MARKDOWN, VAGUE_TASKS

SECRET = "a1B2c3D4" * 5


async def submit(magi, who="alice", key=None, base=None, **changed):
    return await magi.drafts.submit(by(who), key or new_key(), FIELDS | changed, base)


async def posted_plans(magi):
    return await magi.plans.of_channel(by("bob"), 0, 10)


async def test_a_form_that_is_submitted_twice_at_once_posts_one_plan(magi):
    twice = (submit(magi, key="form") for _ in range(2))
    results = await asyncio.gather(*twice, return_exceptions=True)
    assert len(await posted_plans(magi)) == 1
    assert [each.reason.code for each in results if isinstance(each, Refusal)] == [
        "method.posted_already"
    ]


async def test_a_double_click_waives_no_criterion(magi):
    twice = (submit(magi, key="form", tasks=VAGUE_TASKS) for _ in range(2))
    assert all(each.checked.problems for each in await asyncio.gather(*twice))
    assert await posted_plans(magi) == []


@pytest.mark.parametrize("order", [1, -1])
async def test_of_posting_and_discarding_one_wins_and_the_other_is_told(magi, order):
    key = (await magi.drafts.begin(by("alice"), MARKDOWN, is_document=True)).draft.key
    both = [magi.drafts.post(by("alice"), key), magi.drafts.discard(by("alice"), key)]
    post, discard = (await asyncio.gather(*both[::order], return_exceptions=True))[::order]
    was_posted = bool(await posted_plans(magi))
    assert (isinstance(discard, Conflict), isinstance(post, NotFound)) == (
        was_posted,
        not was_posted,
    )


async def test_a_task_form_never_completes_the_task_that_took_its_place(magi):
    tasks = (
        FIELDS["tasks"]
        + "\n- {}\n  - fails if: The disk is full\n  - done when: Both row counts are equal"
    )
    await submit(magi, tasks=tasks.format("备份数据"))
    seen = await magi.tasks.find(by("bob"), 1, 1, 2)
    await submit(magi, base=Base(seq=1, revision=1), tasks=tasks.format("删除旧表"))
    assert (await magi.tasks.find(by("bob"), 1, 2, 2)).id == seen.id
    with pytest.raises(Conflict):
        await magi.tasks.update(by("bob"), 1, seen, Status.COMPLETED, "It is in the bucket.")
    assert (await magi.tasks.find(by("bob"), 1, 2, 2)).status is Status.PENDING


@pytest.mark.parametrize(
    "text",
    [
        MARKDOWN.replace("Copy the", f"Copy with ghp\\_{SECRET} the"),
        json.dumps(JSON).replace("Copy the", f"Copy with \\u0067hp_{SECRET} the"),
    ],
    ids=["markdown", "json"],
)
async def test_an_escaped_key_reaches_neither_the_model_nor_the_ledger(magi, model, text):
    key = (await magi.drafts.begin(caller := by("alice"), text, is_document=True)).draft.key
    assert (await magi.drafts.post(by("alice"), key)).posted and caller.leaked_by == {"alice"}
    await work(magi)
    async with magi.ledger.read() as tx:
        rows = [(await tx.execute(select(table))).all() for table in tables.metadata.sorted_tables]
    assert SECRET not in str([tuple(row) for table in rows for row in table])
    assert "[secret]" in str(model.requests("casper")) and SECRET not in str(
        model.requests("casper")
    )


async def test_clearing_the_history_leaves_a_plan_its_review(magi):
    await submit(magi)
    await decided(magi)
    assert await magi.history.clear(by("ada"), await magi.history.plan_clearing(by("ada"))) == 1
    assert (await magi.plans.find(by("bob"), 1)).review.verdict == "APPROVE"


@pytest.mark.parametrize("magi", [{"person_hourly_limit": 1}], indirect=True)
async def test_a_spent_quota_stops_a_new_plan_but_not_a_revision(magi):
    await submit(magi)
    assert isinstance((await submit(magi)).refusal, OverLimit)
    revised = await submit(magi, base=Base(seq=1, revision=1), constraints="hard: No downtime")
    assert (revised.posted.revision, revised.posted.review_key) == (2, None)
    assert revised.posted.unreviewed.code == "method.quota_spent"


async def test_a_second_document_replaces_one_that_is_being_mapped(magi, model):
    goals = ["Billing moves next month", "Search moves next year"]
    model.answers(plan=[{"goal": {"statement": goal}} for goal in goals])
    model.hold("plan")
    await magi.drafts.begin(by("alice"), f"{goals[0]}.", is_document=True, key="form")
    working = asyncio.create_task(work(magi))
    await model.asked("plan")
    await magi.drafts.begin(by("alice"), f"{goals[1]}.", is_document=True, key="form")
    model.release()
    await working
    assert goals[1] in (await magi.drafts.find(by("alice"), "form")).fields["goal"]
