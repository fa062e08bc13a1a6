import asyncio
import json
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.process.people import APPROVED, calls, vote
from tests.rig.model import UNITS, Fault
from tests.rig.process import Server
from tests.rig.slack.stage import SlackStage

pytestmark = pytest.mark.slow


@contextmanager
def full_disk(server):
    """No file of the server's can be written to. Its log is a pipe, so that goes on."""
    process = psutil.Process(server.pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
async def test_a_full_disk_holds_accepted_work_and_refuses_new(server, stage, model):
    model.hold()
    card, bob = await vote(stage), stage.seat("bob")
    await server.settle(open_jobs=1)
    with full_disk(server):
        model.release()
        await bob.command("magi", question="Adopt a cat?")
        await stage.slack.until(lambda: "On hold" in card.text and bob.inbox())
        assert card.colours == [] and "On hold" in stage.seat("alice").inbox()[0].text
        assert "was not accepted" in bob.inbox()[0].text
        status, health = await server.get("/healthz")
        assert (status, json.loads(health)["ledger"]) == (503, False)
        assert await server.metric("magi_held_writes") == 1
    await server.logged("takes writes again")
    await server.settle()
    assert stage.messages() == [card] and card.colours == APPROVED and calls(model) == [1, 1, 1]
    assert (await server.get("/healthz"))[0] == 200 and "zebra" not in server.log


async def test_a_model_outage_is_an_error_on_the_card_and_retry_mends_it(server, stage, model):
    model.answers(**dict.fromkeys((*UNITS, "clerk"), Fault(503)))
    card = await vote(stage)
    await server.settle()
    assert "No verdict" in card.headline and card.colours == []
    model.answers(**dict.fromkeys(UNITS, "approve"))
    await stage.seat("alice").click(card, card.controls[0])
    await stage.slack.until(lambda: stage.messages()[-1].colours == APPROVED)


async def test_slacks_passing_faults_leave_one_card_and_one_thread(server, stage):
    faults = [
        {"status": 429, "times": 8},
        {"status": 503, "times": 3},
        {"error": "internal_error", "taken": True},
        {"drop": True, "taken": True},
        {"drop": True, "taken": True, "skip": 2},
    ]
    for number, fault in enumerate(faults):
        for method in ("chat.postMessage", "chat.update"):
            stage.slack.fail(method, **fault)
        card = await vote(stage, f"case-{number}")
        await server.settle()
        assert stage.messages(f"case-{number}") == [card], fault
        assert card.colours == APPROVED and len(card.thread) == 3, fault
    assert stage.seat("alice").inbox() == []


async def test_a_deleted_card_and_an_archived_channel_send_the_result_privately(
    server, stage, model
):
    model.hold()
    await stage.delete(await vote(stage))
    await vote(stage, "old")
    stage.slack.world.channel("old").refusals["posts"] = "is_archived"
    model.release()
    await server.settle()
    told = {seen.headline[-7:]: seen for seen in stage.seat("alice").inbox()}
    assert "deleted" in told["No.0001"].text and "archived" in told["No.0002"].text
    assert [seen.colours for seen in stage.seat("alice").inbox()] == [APPROVED] * 2


async def test_a_dropped_socket_is_opened_again(server, stage):
    dropped = stage.slack.sockets[0]
    await dropped.close()
    await stage.slack.until(lambda: stage.slack.sockets and dropped not in stage.slack.sockets)
    card = await vote(stage)
    await server.settle()
    assert card.colours == APPROVED


async def test_every_final_card_arrives_under_slacks_published_rates(model, migrated_home):
    channels = [f"channel-{number}" for number in range(56)]
    async with (
        SlackStage(rate_limits=True) as stage,
        Server(stage, model, migrated_home, MAGI_PERSON_HOURLY_LIMIT=0) as server,
    ):
        model.hold()
        cards = [await vote(stage, channel) for channel in channels]
        model.release()
        while await server.metric("magi_open_jobs"):
            stage.slack.advance(1)  # its allowance comes back ten times as fast
            await asyncio.sleep(0.1)
        assert [(card.colours, len(card.thread)) for card in cards] == [(APPROVED, 3)] * len(cards)
        assert stage.seat("alice").inbox() == []
