"""The team votes beside the council, and later says how its decision turned out."""

import asyncio
import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.chat.cards import Action, Colour
from core.council.decision import Decision
from core.ledger import tables
from core.records import now
from tests.rig.model import UNITS
from tests.rig.team import discord_only, slack_only

both = pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)

RANKINGS = {unit: {"ranking": ["Cat", "Dog"], "acceptable": ["Cat"]} for unit in UNITS}
COUNCILS_WORDS = ("承認", "拒否", "APPROVE", "REJECT", "2:1", "The reason of")


async def poll(member, question="Adopt a cat?", **options):
    return await member.card_after(member.command("magi poll", question=question, **options))


async def pass_time(team, **length):
    await team.bot.scheduler.release(now() + timedelta(**length))
    await team.settle()


def in_days(days):
    return str(now().date() + timedelta(days))


def tells_of_the_council(*seen):
    """A time such as 02:13 is no tally."""
    texts = (re.sub(r"\d\d:\d\d", "", each.headline + each.text) for each in seen)
    return [word for text in texts for word in COUNCILS_WORDS if word in text]


@both
async def test_a_poll_hides_the_council_until_its_deadline(team, model):
    model.answers(melchior="approve", balthasar="reject", casper="approve")
    card = await poll(team.alice, until="2h")
    await team.alice.click(card, "Yes")
    await team.admin.click(card, "No")
    await team.bob.click(card, "Yes")
    await team.bob.click(card, "No")
    await team.bob.fill(team.bob.told, "Add a reason", reason="Allergies, <!here> @everyone")
    await team.guest.click(card, "Yes")
    await team.bob.click(card, "Details")
    await team.bob.command("magi history")
    await team.bob.command("magi show", number=1)
    for action in ("vote.why", "vote.retry", "vote.appeal", "vote.record", "poll.open"):
        assert (await team.bob.forge(Action.of(action, 1))).form is None
        assert "does not apply" in team.bob.told.text
    await team.bob.click(card, "Close poll")
    assert "Only the person who opened" in team.bob.told.text
    await team.restart()
    await pass_time(team, hours=1)

    assert "3 people have voted" in card.text
    assert (card.colours, card.thread) == ([], [])
    assert card.controls == ["Yes", "No", "Close poll", "Details"]
    assert tells_of_the_council(card, *team.bob.inbox(), *team.alice.inbox()) == []

    await pass_time(team, hours=2)

    assert "Team 1 : 2 · Council 2 : 1" in card.text
    assert "the team says no, and the council says yes" in card.text
    assert "APPROVE" in card.headline
    assert card.colours == [Colour.BLUE, Colour.RED, Colour.BLUE]
    sides, *units = card.thread
    assert "@bob · Allergies" in sides.blocks[1]
    assert len(units) == 3
    await team.bob.forge(Action.of("poll.vote", 1, 0))
    assert "has closed" in team.bob.told.text


@both
async def test_an_anonymous_choice_from_the_form_can_end_in_a_tie(team, model):
    model.answers(**RANKINGS)
    form = (await team.alice.command("magi poll")).form
    values = {"question": "Which pet?", "option": "Cat\nDog", "poll": "anonymous", "until": "3d"}
    card = await team.alice.card_after(team.alice.submit(form, **values))
    await team.bob.click(card, "Dog")
    await team.bob.fill(team.bob.told, "Add a reason", reason="Walks")
    await team.admin.click(card, "Cat")
    await team.admin.click(card, "Close poll")

    assert "Team: Cat (1), Dog (1) · Council: Cat" in card.text
    assert "a tie" in card.text
    assert "Walks" in card.thread[0].text
    assert not any(name in seen.text for seen in (card, *card.thread) for name in ("@bob", "@ada"))


@both
async def test_the_team_is_asked_about_a_verdict(team):
    card = await team.alice.magi("Adopt a cat?")
    headline = card.headline
    await team.bob.fill(card, "Ask the team")
    assert "@bob asks the team" in card.thread[-1].text
    await team.alice.click(card, "Yes")
    await team.bob.click(card, "Close poll")

    assert card.headline == headline
    assert "The team and the council agree." in card.text
    assert "@alice" in card.thread[-1].text
    assert not {"Ask the team", "Yes", "Close poll"} & set(card.controls)


@slack_only
async def test_a_vote_s_form_can_start_a_poll_whose_result_waits_even_without_a_card(team):
    team.stage.forbid("posts")
    form = (await team.alice.command("magi")).form
    await team.alice.submit(form, question="Adopt a cat?", poll="named")
    assert tells_of_the_council(*team.alice.inbox(), *team.messages()) == []

    await pass_time(team, days=1, minutes=1)
    assert tells_of_the_council(*team.alice.inbox(), *team.messages())


@slack_only
async def test_the_notice_of_a_storage_outage_tells_nothing_of_the_council(team, model):
    model.hold("casper")
    card = await poll(team.alice)
    await team.until(lambda: all(model.requests(unit) for unit in UNITS))
    async with team.bot.outage.waited_out():
        assert len(team.alice.inbox()) == 1
        assert (card.colours, tells_of_the_council(card, *team.alice.inbox())) == ([], [])
    model.release()


@both
async def test_the_recorder_is_asked_once_how_it_turned_out(team, model):
    model.answers(**RANKINGS)
    card = await team.alice.magi("Which pet?", option=["Cat", "Dog"])
    await team.bob.fill(card, "Record decision", went_ahead="1", why="Walks", look_back=in_days(3))
    assert "The team took “Dog”" in card.text
    async with team.ledger.read() as tx:
        (decision,) = await tx.records(Decision, select(tables.decisions.c.body))
    await team.restart(
        MAGI_ALLOWED_WORKSPACES=decision.workspace, MAGI_ALLOWED_CHANNELS=decision.channel
    )
    told = len(team.bob.inbox())

    await pass_time(team, days=1)
    assert len(team.bob.inbox()) == told
    await pass_time(team, days=4)
    await pass_time(team, days=400)
    (question,) = team.bob.inbox()[told:]
    assert "How did it turn out? · Which pet?" in question.headline

    await team.alice.forge(Action.of("outcome.answer", decision.workspace, 1, "well"))
    assert "somebody else" in team.alice.told.text
    await team.bob.click(question, "Ask later")
    assert in_days(7) in question.text
    await pass_time(team, days=8)
    await team.bob.click(team.bob.told, "Went badly")
    assert "How it turned out · Went badly" in card.text
    assert team.bob.told.controls == []


@slack_only
async def test_the_question_can_be_turned_off(team):
    card = await team.alice.magi("Adopt a cat?")
    values = {"went_ahead": "yes", "why": "Mice", "look_back": in_days(1)}
    await team.bob.fill(card, "Record decision", **values)
    await team.bob.click(team.bob.told, "Stop asking me")
    told = len(team.bob.inbox())
    await pass_time(team, days=2)
    assert len(team.bob.inbox()) == told

    await team.alice.fill(card, "Record decision", **values)
    told = len(team.alice.inbox())
    await team.restart(MAGI_LOOK_BACK="false")
    await pass_time(team, days=2)
    assert len(team.alice.inbox()) == told
    form = (await team.alice.click(card, "Record decision")).form
    assert "look_back" not in form.values
    await team.alice.submit(form, turned_out="mixed")
    assert "How it turned out · Mixed" in card.text


@discord_only
async def test_a_typed_day_with_two_readings_is_asked_about(team):
    card = await team.alice.magi("Adopt a cat?")
    await team.bob.fill(card, "Record decision", went_ahead="yes", why="Mice", look_back="3/4/2031")
    assert "Which is the month" in team.bob.told.text
    await team.bob.fill(team.bob.told, "Fix", look_back="2 weeks")
    assert in_days(14) in team.bob.told.text
    assert "Mice" in card.text


@pytest.mark.slow
@both
async def test_200_people_who_vote_within_seconds_are_all_counted(team):
    card = await poll(team.alice)
    seats = [team.member(f"voter{number}").seat for number in range(200)]

    async def vote(number, seat):
        await asyncio.sleep(number / 40)
        await seat.click(card, "Yes" if number % 4 else "No")

    await asyncio.gather(*(vote(*each) for each in enumerate(seats)))
    await pass_time(team, days=2)
    assert "150 : 50" in card.text
