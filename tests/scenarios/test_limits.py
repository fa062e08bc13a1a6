import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from core.council.decision import Decision
from core.ledger import tables
from tests.rig.model import TOKENS_PER_CALL
from tests.rig.team import discord_only, slack_only
from tests.scenarios import plans

pytestmark = pytest.mark.slow

QUESTION = "Should standup move to 10:15?"
VOTE_TOKENS = 5 * TOKENS_PER_CALL


class Clock:
    moment = datetime(2030, 5, 17, 21, 40, tzinfo=UTC)

    def advance(self, **time):
        self.moment += timedelta(**time)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("core.service.quotas.now", lambda: clock.moment)
    return clock


async def refusal(member, model):
    """Ask, see that it costs nothing and shows nothing, and return what the member was told."""
    before = len(member.team.messages(*member.where)), len(model.keys)
    await member.command("magi", question=QUESTION)
    assert (len(member.team.messages(*member.where)), len(model.keys)) == before
    return member.told.text


async def test_a_person_over_the_limit_is_told_in_private_when_to_try_again(team, model, clock):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    await team.alice.magi(QUESTION)
    await team.restart()
    assert "Try again in 20 min" in await refusal(team.alice, model)
    assert "No.0002" in (await team.bob.magi(QUESTION)).headline
    clock.advance(minutes=20)
    assert "No.0003" in (await team.alice.magi(QUESTION)).headline


async def test_a_workspace_over_its_limit_leaves_the_others_alone(team, model):
    await team.restart(MAGI_WORKSPACE_HOURLY_LIMIT=1)
    await team.alice.magi(QUESTION)
    assert "This workspace has used" in await refusal(team.member("bob", "random"), model)
    assert "承認" in (await team.member("carol", workspace="other").magi(QUESTION)).headline


async def test_the_days_tokens_are_stored_and_run_out_for_everyone(team, model, clock):
    await team.restart(MAGI_DAILY_TOKEN_BUDGET=VOTE_TOKENS + 1, MAGI_PERSON_HOURLY_LIMIT=2)
    await team.alice.magi(QUESTION)
    await team.alice.magi(QUESTION)
    for member in (team.alice, team.member("carol", workspace="other")):
        assert "Try again in 2 h 20 min" in await refusal(member, model)
    async with team.ledger.read() as tx:
        stored = await tx.records(Decision, select(tables.decisions.c.body))
    assert [each.tokens for each in stored] == [VOTE_TOKENS] * 2
    clock.advance(hours=3)
    assert "承認" in (await team.alice.magi(QUESTION)).headline


async def test_requests_at_the_same_moment_cannot_pass_the_limit_together(team, model):
    await team.restart(MAGI_WORKSPACE_HOURLY_LIMIT=2)
    people = [team.member(f"person{number}") for number in range(5)]
    await asyncio.gather(*(each.command("magi", question=QUESTION) for each in people))
    assert ["承認" in card.headline for card in team.messages()] == [True, True]
    assert sum("Try again" in seen.text for each in people for seen in each.inbox()) == 3
    assert len(model.requests("casper")) == 2


async def test_a_repeated_delivery_is_neither_charged_nor_refused(team):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=2)
    for _ in range(2):
        await team.alice.magi(QUESTION)
        await team.alice.repeat()
    assert len(team.messages()) == 2 and team.alice.inbox() == []


async def test_drafts_and_reviews_count_and_a_refused_plan_is_not_lost(team, model, clock):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    model.answers(plan=plans.JSON)
    await team.alice.command("method", task="Move billing to PostgreSQL")
    draft = team.alice.told
    await team.alice.command("method", task="Move search to PostgreSQL")
    assert "Try again" in team.alice.told.text and len(model.requests("plan")) == 1
    await team.alice.click(draft, "Post")
    assert "Try again" in team.alice.told.text and team.messages() == []
    clock.advance(hours=1)
    card = await team.alice.card_after(team.alice.click(draft, "Post"))
    assert "MAGI-PLAN No.0001" in card.headline


async def test_a_plan_written_in_the_form_outlasts_a_refusal(team):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    await team.alice.magi(QUESTION)
    outcome = await plans.submit_plan(team.alice)
    shown = [*outcome.inline_problems.values(), *(seen.text for seen in outcome.private)]
    assert any("Try again" in text for text in shown) and len(team.messages()) == 1
    assert outcome.inline_problems or any(seen.controls for seen in outcome.private)


async def test_a_draft_spends_the_days_tokens(team, model):
    await team.restart(MAGI_DAILY_TOKEN_BUDGET=TOKENS_PER_CALL)
    model.answers(plan=plans.JSON)
    await team.alice.command("method", task="Move billing to PostgreSQL")
    assert "budget is spent" in await refusal(team.bob, model)


@discord_only
async def test_a_refusal_on_discord_is_the_first_response_and_private(team, model):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    await team.alice.magi(QUESTION)
    await refusal(team.alice, model)
    response = team.stage.api.calls("POST", "/interactions/*/callback")[-1].json
    assert (response["type"], response["data"]["flags"] & 64) == (4, 64)  # a message, ephemeral


@slack_only
async def test_a_refused_form_stays_open_on_slack(team):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    await team.alice.magi(QUESTION)
    form = (await team.alice.command("magi")).form
    outcome = await team.alice.submit(form, question=QUESTION)
    assert "Try again in 20 min" in outcome.inline_problems["question"]


async def test_only_the_listed_workspaces_and_channels_are_served(team, model):
    await team.alice.magi(QUESTION)
    async with team.ledger.read() as tx:
        home = await tx.record(Decision, select(tables.decisions.c.body))
    stranger, neighbour = team.member("carol", workspace="other"), team.member("bob", "random")
    await team.restart(MAGI_ALLOWED_WORKSPACES=f"elsewhere, {home.workspace}")
    assert "not enabled it here" in await refusal(stranger, model)
    assert "承認" in (await neighbour.magi(QUESTION)).headline
    await team.restart(MAGI_ALLOWED_CHANNELS=home.channel)
    assert "not enabled it here" in await refusal(neighbour, model)
    assert "承認" in (await team.alice.magi(QUESTION)).headline


async def test_a_busy_workspace_takes_turns_with_a_quiet_one(team, model):
    await team.restart(MAGI_MAX_CALLS=4)
    model.hold()
    for number in range(4):
        await team.alice.magi(f"Adopt busy idea {number}?")
    await team.member("carol", workspace="other").magi("Adopt the quiet idea?")
    model.release()
    await team.settle()
    order = ["quiet idea" in str(request) for request in model.requests("casper")]
    assert order == [False, False, True, False, False]
