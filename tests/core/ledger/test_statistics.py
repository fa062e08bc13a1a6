"""The columns that filters and statistics read, on each database."""

import asyncio
from datetime import UTC, date, datetime, timedelta

import pytest

from core.council.decision import ReviewedPlan
from core.council.history import Filters
from core.council.links import Relation
from core.council.statistics import statistics_of
from core.council.team_notes import TeamNote
from core.ledger import decisions, history, plans
from core.ledger.history import Selection
from core.ledger.statistics import counts_of
from core.method.review import PostedPlan
from core.method.sign_off import SignOff
from core.records import TERMINAL
from tests.core.ledger.storing import read, write
from tests.rig.decided import chosen, decided

MIDNIGHT = datetime(2026, 3, 10, tzinfo=UTC)
WORKSPACE = TERMINAL.but(channel="")


@pytest.fixture
async def filled(ledger):
    first = decided("nny").but(seq=1, created_at=MIDNIGHT - timedelta(seconds=1), label="Ops")
    appeal = decided("yyn").but(seq=2, created_at=MIDNIGHT, origin=first.link(Relation.APPEAL))
    review = decided("yyy").but(seq=3, plan=ReviewedPlan(key="k", revision=1, task_ids=()))
    choice = chosen("A", "A", "A").but(seq=4, asker="U2", options=("A", "Zebra"), channel="other")
    note = TeamNote(went_ahead=True, why="Now.", by="U1", turned_out="badly")
    plan = PostedPlan(
        **TERMINAL.model_dump(), seq=1, author="U2", language="en", goal="Buy a Zebra"
    ).but(created_at=MIDNIGHT, writers=("U2",))
    approval = SignOff(revision=1, person="U1", approves=True, at=MIDNIGHT + timedelta(hours=2))
    async with ledger.write() as tx:
        for each in (first.but(follow_ups=(appeal.link(Relation.APPEAL),)), appeal, review, choice):
            await decisions.add(tx, each, None)
        await decisions.change(tx, appeal.key, lambda each: each.with_team_note(note))
        await plans.add(tx, plan)
        await plans.save(tx, plan.signed(approval))
    return ledger


async def test_each_filter_finds_its_decisions_and_plans(filled):
    for given, asked, planned in [
        ({"verdict": "REJECT"}, [1], 0),
        ({"label": "ＯＰＳ"}, [1], 0),
        ({"label": "op"}, [], 0),
        ({"outcome": "badly"}, [2], 0),
        ({"asker": "U2", "words": "zebra"}, [4], 1),
        ({"until": date(2026, 3, 9)}, [1], 0),
        ({"since": date(2026, 3, 10), "until": date(2026, 3, 10)}, [2], 1),
        ({"since": date.min, "until": date.max}, [4, 3, 2, 1], 1),
    ]:
        selection = Selection(WORKSPACE, Filters(**given))
        async with filled.read() as tx:
            page = await history.older(tx, selection, 9)
            assert [each.seq for each in page.decisions] == asked, given
            assert len(await history.older_plans(tx, selection, 9)) == planned, given


async def test_the_statistics_follow_what_is_stored(filled):
    async def found(scope):
        async with filled.read() as tx:
            return statistics_of(await counts_of(tx, scope))

    here = await found(TERMINAL)
    assert (here.decisions, here.votes, here.tokens, here.when_followed.badly) == (1, 3, 900, 1)
    assert [(each.start, each.approve) for each in here.over_time] == [(date(2026, 3, 9), 1)]
    assert here.sign_off.median_seconds == 7200
    async with filled.read() as tx:
        clearing = await history.plan_clearing(tx, TERMINAL)
    await history.clear(filled, TERMINAL, clearing)
    assert ((await found(TERMINAL)).votes, (await found(WORKSPACE)).decisions) == (0, 1)


async def test_a_matter_counts_once_when_its_votes_are_saved_at_the_same_moment(ledger):
    first = decided("nny").but(seq=1)
    appeals = [decided("yyn").but(seq=n, origin=first.link(Relation.APPEAL)) for n in range(2, 8)]
    votes = [first.but(follow_ups=tuple(each.link(Relation.APPEAL) for each in appeals)), *appeals]
    for each in votes:
        await write(ledger, decisions.add, each, None)
    note = TeamNote(went_ahead=True, why="Now.", by="U1")

    await asyncio.gather(
        *(write(ledger, decisions.change, v.key, lambda d: d.with_team_note(note)) for v in votes)
    )

    assert statistics_of(await read(ledger, counts_of, TERMINAL)).decisions == 1
