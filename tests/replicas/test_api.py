"""Programs that call two real servers on one PostgreSQL."""

import asyncio

import pytest

from tests.bot.api.test_routes import PLAN
from tests.bot.api.test_waiting import FRAMES_OF_A_VOTE, take
from tests.replicas.test_processes import replica, stage  # noqa: F401 (fixtures)
from tests.rig.api import Api

pytestmark = pytest.mark.slow


async def test_waits_streams_retries_and_revoking_span_replicas(replica, model):  # noqa: F811
    async with replica() as first, replica() as second:
        secret = (await first.run("token", "create", "ci")).stdout.strip()
        one, two = (Api(None, each.url).client(secret) for each in (first, second))
        async with one, two, two.events() as frames:
            model.hold()
            vote = {"json": {"question": "Adopt a cat?"}, "headers": {"Idempotency-Key": "k"}}
            sent = await asyncio.gather(*(each.post("vote", **vote) for each in (one, two) * 2))
            (key,) = {each.json()["id"] for each in sent}
            waits = asyncio.gather(*(each.read("result", id=key, wait=50) for each in (one, two)))
            await take(frames, 4)
            model.release()
            assert [each["verdict"] for each in await waits] == ["APPROVE"] * 2
            assert (await take(frames, FRAMES_OF_A_VOTE - 4))[-1][0]["type"] == "verdict"

            sent = await asyncio.gather(*(e.post("plan", json={"text": PLAN}) for e in (one, two)))
            assert [each.json()["seq"] for each in sent] == [1, 1]

            async with one.events() as until_stopped:
                assert await first.stop() == 0 and "Traceback" not in first.log
                assert [each async for each in until_stopped]
            await first.run("token", "revoke", "ci")
            assert len([each async for each in frames]) == FRAMES_OF_A_VOTE
