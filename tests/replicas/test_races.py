"""PostgreSQL runs side by side the transactions that SQLite runs in turn."""

import asyncio

import pytest

from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team
from tests.scenarios.plans import FIELDS, post_plan


@pytest.fixture
async def team(url, model, monkeypatch, caplog):
    monkeypatch.setenv("MAGI_DATABASE_URL", url)
    monkeypatch.setenv("MAGI_DAILY_TOKEN_BUDGET", "1000000")  # one row that everyone uses
    async with SlackStage() as stage, Team(stage, model, monkeypatch) as team:
        await asyncio.gather(*(team.alice.command("magi history") for _ in range(6)))  # connect
        yield team
    assert [each.message for each in caplog.get_records("call") if each.levelname != "INFO"] == []


async def test_a_new_plan_that_is_submitted_four_times_at_once_is_posted_once(team):
    form = (await team.alice.command("method")).form
    await asyncio.gather(*(team.alice.submit(form, **FIELDS) for _ in range(4)))

    assert len(team.messages()) == 1


async def test_sign_offs_at_once_all_count(team):
    card = await post_plan(team.alice)
    names = [f"reviewer{number}" for number in range(5)]
    await asyncio.gather(*(team.member(name).click(card, "Approve") for name in names))

    assert all(f"@{name}" in card.text for name in names)


async def test_plans_are_revised_while_their_reviews_end(team, model):
    model.hold()
    members = [team.member(f"author{number}", f"channel{number}") for number in range(4)]
    cards = [await post_plan(member) for member in members]
    forms = [(await m.click(card, "Revise")).form for m, card in zip(members, cards, strict=True)]

    model.release()
    await asyncio.gather(
        *(
            member.submit(form, constraints="hard: No downtime at all")
            for member, form in zip(members, forms, strict=True)
        )
    )

    assert all("Revision 2" in card.headline and "承認" in card.headline for card in cards)
