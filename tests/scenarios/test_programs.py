"""A program with a token, and the people of its channel."""

import asyncio
import re

import pytest
from sqlalchemy import select

from core.council.decision import Decision
from core.ledger import tables
from tests.rig.api import serving_api
from tests.rig.team import discord_only, slack_only
from tests.scenarios.plans import JSON

both = pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)


@pytest.fixture
async def api(team):
    async with serving_api(team.bot.magi) as api:
        yield api


async def token_from_chat(team, **values):
    await team.admin.command("magi tokens")
    await team.admin.fill(team.admin.told, "New token", name="ci", **values)
    return re.search(r"magi_\w+", team.admin.told.text)[0]


@both
async def test_a_token_from_chat_asks_once_and_is_revoked(team, api):
    ci = api.client(await token_from_chat(team, owner=team.alice.id))
    assert team.messages() == []
    for _ in range(2):
        await ci.post("vote", json={"question": "Ship <!here>?"}, headers={"Idempotency-Key": "1"})
    await team.settle()

    (card,) = team.messages()
    assert "Sent by ci (a token of @alice)" in card.text and len(card.thread) == 3
    await team.admin.command("magi tokens")
    assert ci.secret not in team.admin.told.text
    await team.admin.click(team.admin.told, "ci")
    assert (await ci.get("history")).status_code == 401


@both
async def test_a_program_hears_an_objection_revises_and_hears_the_approval(team, api):
    ci = api.client(await token_from_chat(team, owner=team.alice.id))
    key = (await ci.post("plan", json={"plan": JSON})).json()["key"]
    await team.settle()
    (card,) = team.messages()
    assert "Sent by ci (a token of @alice)" in card.text

    await team.alice.click(card, "Approve")
    await team.bob.fill(card, "Request changes", reason="No rollback")
    status = await ci.read("plan", id=key, wait=30)
    assert status["approvals"] == [] and status["url"].startswith("https://")
    assert status["objections"] == [{"by": team.bob.id, "reason": "No rollback", "revision": 1}]

    revised = {"plan": JSON | {"confidence": "low"}}
    assert (await ci.post("plan", json=revised | {"key": key})).json()["waiting"]
    wait = asyncio.create_task(ci.read("plan", id=key, wait=30))
    await team.settle()
    await team.bob.click(card, "Approve")
    assert (await wait)["state"] == "approved"
    assert (await ci.post("plan", json=revised)).json()["state"] == "approved"
    assert len(team.messages()) == 1


@slack_only
async def test_a_token_with_no_owner_is_named_and_survives_a_closed_channel(team, api):
    await team.alice.magi("Adopt a cat?")
    async with team.ledger.read() as tx:
        scope = (await tx.record(Decision, select(tables.decisions.c.body))).scope
    root = await api.program("root", scope, admin=True)
    await root.post("persona", json={"unit": "casper", "text": "Doubt everything."})
    await team.settle()
    assert "root (a token)" in team.messages()[-1].headline
    await team.alice.click(team.messages()[-1], "Personas")
    assert "root (a token)" in team.alice.told.text

    team.stage.forbid("posts")
    assert (await root.vote())["state"] == "decided"
    await team.settle()
    assert len(team.messages()) == 2


@discord_only
async def test_only_an_admin_of_a_teams_channel_manages_tokens(team):
    await team.alice.command("magi tokens")
    assert "Only an admin" in team.alice.told.text
    alone = team.member("alice", "dm")
    await alone.command("magi tokens")
    assert "not in a direct message" in alone.told.text
