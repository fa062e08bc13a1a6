"""Real `magi serve` processes on one PostgreSQL."""

import asyncio
import json

import pytest

from bot.chat.cards import Colour
from tests.rig.model import UNITS
from tests.rig.postgres import Cable, run_sql
from tests.rig.process import Server
from tests.rig.slack.stage import SlackStage

pytestmark = pytest.mark.slow

QUESTION = "Move the stand-up to ten?"


@pytest.fixture
async def stage():
    async with SlackStage() as stage:
        yield stage


@pytest.fixture
def replica(stage, model, tmp_path, url):
    def make(through=url):
        settings = {"MAGI_DATABASE_URL": through, "MAGI_TAKEOVER_SECONDS": 4}
        return Server(stage, model, tmp_path / "home", **settings)

    return make


async def half_voted(stage, model):
    """A card on which two units have voted, while Casper's call is in flight."""
    model.hold("casper")
    await stage.seat("alice").command("magi", question=QUESTION)
    (card,) = await stage.slack.until(stage.messages)
    await stage.slack.until(lambda: card.colours.count(Colour.BLUE) == 2)
    await model.asked("casper")
    return card


async def finished(stage, card):
    await stage.slack.until(lambda: len(card.thread) == 3, seconds=60)
    return card.colours == [Colour.BLUE] * 3


def calls(model):
    return [len(model.requests(unit)) for unit in UNITS]


async def test_another_replica_finishes_the_vote_of_one_that_was_killed(replica, stage, model):
    async with replica() as doomed:
        card = await half_voted(stage, model)
        async with replica() as heir:
            await doomed.kill()
            model.release()

            assert await finished(stage, card)
            await heir.settle()

    assert stage.messages() == [card] and calls(model) == [1, 1, 2]


async def test_a_vote_outlives_an_outage_of_the_database(replica, stage, model, url):
    async with Cable(url) as cable, replica(cable.url) as one, replica(cable.url) as two:
        card = await half_voted(stage, model)
        cable.cut()
        model.release()
        await stage.seat("bob").command("magi", question=QUESTION)
        await stage.slack.until(stage.seat("bob").inbox)
        assert "not accepted" in stage.seat("bob").inbox()[0].text
        assert (await one.get("/healthz"))[0] == 503
        await asyncio.sleep(5)  # the outage itself, which outlasts the takeover time
        cable.mend()

        assert await finished(stage, card)
        await two.settle()
        assert [await one.stop(), await two.stop()] == [0, 0]

    assert stage.messages() == [card] and calls(model) == [1, 1, 1]


async def test_replicas_share_a_burst_and_do_each_thing_once(replica, stage, model, url):
    seats = [stage.seat(f"person{n}", f"channel{n}") for n in range(30)]
    async with replica() as one, replica() as two:
        await asyncio.gather(*(seat.command("magi", question=QUESTION) for seat in seats))
        await asyncio.gather(*(seat.repeat() for seat in seats[::-1]))
        for seat in seats:
            (card,) = await stage.slack.until(seat.channel.top_level)
            assert await finished(stage, card)
        await one.settle()

        assert [await one.stop(), await two.stop()] == [0, 0]
        assert "ERROR" not in one.log + two.log

    assert calls(model) == [30] * 3 and all(len(seat.channel.messages) == 4 for seat in seats)
    assert await run_sql(url, "SELECT min(seq), max(seq), count(*) FROM decisions") == [(1, 30, 30)]


async def test_export_and_import_move_a_team_from_sqlite(replica, stage, model, tmp_path):
    alice = stage.seat("alice")
    async with Server(stage, model, tmp_path / "home") as before:
        await alice.command("magi", question=QUESTION)
        (card,) = await stage.slack.until(stage.messages)
        await finished(stage, card)
        await before.stop()
    exported = (await before.run("export")).stdout
    (tmp_path / "magi.jsonl").write_text(exported, "utf-8")

    after = replica()
    assert "Imported 1 decision" in (await after.run("import", "magi.jsonl")).stdout
    moved = (await after.run("export")).stdout
    assert [*map(json.loads, moved.splitlines())] == [*map(json.loads, exported.splitlines())]
    async with after:
        await alice.click(card, "Details")
        await stage.slack.until(lambda: any("MELCHIOR" in seen.text for seen in alice.inbox()))
        await alice.command("magi", question="And the retro to Friday?")
        await stage.slack.until(lambda: len(stage.messages()) == 2)

    assert "No.0002" in stage.messages()[1].text
