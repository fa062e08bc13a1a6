import json


async def test_a_server_takes_a_vote_and_stops_on_sigterm(server, stage):
    await stage.seat("alice").command("magi", question="Move the stand-up to ten?")
    await stage.slack.until(lambda: stage.messages() and len(stage.messages()[0].thread) == 3)
    await server.settle()

    status, health = await server.get("/healthz")
    assert (status, json.loads(health)) == (200, {"status": "ok", "ledger": True, "slack": True})
    assert await server.stop() == 0
