import asyncio
import json
import signal

import psutil
import pytest

from tests.process.people import APPROVED, QUESTION, calls, over_http, vote
from tests.rig.model import API_KEY, error
from tests.rig.slack.server import APP_TOKEN, BOT_TOKEN


async def health(server):
    status, text = await server.get("/healthz")
    return status, json.loads(text)


async def test_a_servers_day_ends_with_a_drain_and_a_discreet_log(server, stage, model):
    assert await health(server) == (200, {"status": "ok", "ledger": True, "slack": True})
    model.answers(casper=[error(400, f"Cannot answer {QUESTION}"), "approve"])
    stage.slack.fail("chat.postMessage", error="something_new")
    await vote(stage)
    await server.settle()
    assert await server.metric('magi_decisions_total{platform="slack",result="approve"}') == 1
    assert await server.metric('magi_job_failures_total{kind="draw-decision"}') == 1
    assert await server.metric('magi_connected{platform="slack"}') == 1

    model.hold()
    card = await vote(stage, "late")
    server.send(signal.SIGTERM)
    await server.logged("Stopping")
    assert (await health(server))[1]["status"] == "stopping"
    model.release()
    assert await server.exited() == 0
    assert card.colours == APPROVED and len(card.thread) == 3

    assert "[slack/THOME No.0001] Job draw-decision failed\nSlackError: something_new" in server.log
    assert "[slack/THOME No.0002] APPROVE" in server.log
    for private in ("zebra", "The reason of", "/respond/", API_KEY, BOT_TOKEN, APP_TOKEN):
        assert private not in server.log


@pytest.mark.slow
@over_http
async def test_what_a_drain_cannot_finish_resumes_at_the_next_start(server, stage, model):
    await server.restart(MAGI_DRAIN_SECONDS=0.2)
    model.hold("casper")
    card = await vote(stage)
    await stage.slack.until(lambda: card.colours[:2] == APPROVED[:2])
    assert await server.stop(signal.SIGINT) == 0 and "Traceback" not in server.log
    model.release()
    await server.start()
    await server.settle()
    assert card.colours == APPROVED and calls(model) == [1, 1, 2]


@pytest.mark.slow
async def test_a_second_ctrl_c_does_not_wait(server, stage, model):
    model.hold()
    await vote(stage)
    server.send(signal.SIGINT)
    await server.logged("Stopping")
    assert await server.stop(signal.SIGINT) == -signal.SIGINT


@pytest.mark.slow
async def test_the_terminal_works_beside_the_bot_but_a_second_server_is_refused(
    server, stage, model
):
    second, doctor, asked, card = await asyncio.gather(
        server.run("serve"),
        server.run("doctor"),
        server.run("ask", "Adopt a cat?", "--json"),
        vote(stage),
    )
    assert second.code == 2 and "Another `magi serve` is using" in second.stderr
    assert doctor.code == 0, doctor.stdout
    assert json.loads(asked.stdout)["verdict"] == "APPROVE"
    await server.settle()
    exported = await server.run("export")
    assert card.colours == APPROVED and calls(model) == [2, 2, 2] and exported.code == 0


@pytest.mark.slow
async def test_an_idle_server_is_small(server, stage):
    await vote(stage)
    await server.settle()
    assert psutil.Process(server.pid).memory_info().rss < 160 * 10**6
