"""People who use a server in another process, and so must wait for what they expect."""

import pytest

from bot.chat.cards import Colour
from tests.rig.model import UNITS
from tests.rig.slack.seat import seen_form
from tests.scenarios import plans

QUESTION = "Should the zebra team move its standup?"
TASK = "Move the zebra service to PostgreSQL"
APPROVED = [Colour.BLUE] * 3

over_http = pytest.mark.parametrize("stage", ["http"], indirect=True)


async def ask(stage, channel="general"):
    await stage.seat("alice", channel).command("magi", question=QUESTION)


async def vote(stage, channel="general"):
    """Ask, and return the card."""
    await ask(stage, channel)
    return await card_in(stage, channel)


async def submit_plan(stage, channel):
    alice = stage.seat("alice", channel)
    await alice.command("method")
    form = await stage.slack.until(lambda: _open_form(stage, alice))
    await alice.submit(form, **plans.FIELDS)


async def ask_for_draft(server, person):
    server.model.answers(plan=plans.JSON)
    seat = server.stage.seat(person)
    await seat.command("method", task=TASK)
    return seat


async def card_in(stage, channel):
    return (await stage.slack.until(lambda: stage.messages(channel)))[0]


def drafts_of(seat):
    return [seen for seen in seat.inbox() if "Post" in seen.controls]


def calls(model):
    return [len(model.requests(unit)) for unit in UNITS]


def _open_form(stage, seat):
    trigger = stage.last_events[seat.id][1]["trigger_id"]
    view = stage.slack.methods.grants[trigger].view
    return view and seen_form(view)
