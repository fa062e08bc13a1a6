from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from core.ledger import retention, tables
from core.records import now
from core.service.housekeeping import tidy
from tests.rig.team import discord_only
from tests.scenarios import plans

pytestmark = discord_only  # the platform plays no part, and this one reopens refused forms

QUESTION = "Should standup move to 10:15?"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)


def in_days(days):
    return now() + timedelta(days)


async def rows(team):
    async with team.ledger.read() as tx:
        counts = {
            name: (await tx.execute(select(func.count()).select_from(table))).scalar()
            for name, table in tables.metadata.tables.items()
        }
    return {name: count for name, count in counts.items() if count}


async def test_old_records_go_with_all_their_parts_and_numbers_go_on(team):
    for _ in range(3):
        await team.alice.magi(QUESTION)
    await plans.post_plan(team.alice)
    everything = await rows(team)
    await tidy(team.ledger, 30, in_days(1))
    assert await rows(team) == everything
    await tidy(team.ledger, 30, in_days(31))
    assert await rows(team) == {"counters": 2}
    assert "No.0005" in (await team.alice.magi(QUESTION)).headline
    assert "No.0002" in (await plans.post_plan(team.alice)).headline


async def test_an_open_vote_stays_and_so_does_the_review_of_a_plan_in_use(team, model):
    plan = await plans.post_plan(team.alice)
    async with team.ledger.write() as tx:
        await tx.execute(update(tables.plans).values(updated_at=int(in_days(20).timestamp())))
    model.hold()
    vote = await team.alice.magi(QUESTION)
    await tidy(team.ledger, 30, in_days(31))
    model.release()
    await team.bob.click(plan, "Approve")
    assert "承認" in vote.headline and "MAGI-DECISION No.0001" in plan.text


async def test_without_retention_only_stashes_and_spent_counters_go(team):
    await team.alice.magi(QUESTION)
    await team.alice.submit((await team.alice.command("magi")).form, question="  ")
    refused = team.alice.told
    await tidy(team.ledger, 0, in_days(6))
    assert (await team.alice.click(refused, "Fix")).form
    await tidy(team.ledger, 0, in_days(3650))
    assert await rows(team) == {"counters": 1, "decisions": 1, "working_notes": 1}
    assert (await team.alice.click(refused, "Fix")).form is None
