"""kill -9 at random moments, under a stream of requests. TEST_KILLS sets how many times."""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.process.people import APPROVED
from tests.rig.model import UNITS

KILLS = int(os.environ.get("TEST_KILLS", "2"))
AT_ONCE = 3


@pytest.mark.slow
@pytest.mark.timeout(100 * KILLS)
async def test_no_acknowledged_request_is_lost_and_no_card_is_doubled(server, stage, model):
    chance, sent, acknowledged = random.Random(KILLS), [], set()
    server.env["MAGI_WORKSPACE_HOURLY_LIMIT"] = 0  # for later starts: a refusal has no card
    for unit in UNITS:
        model.delay(unit, 0.2)

    async def keep_asking(enough, reached):
        """Each waits for its ack, so the stream is as fast as the machine."""
        while True:
            sent.append(channel := f"room-{len(sent)}")
            if len(sent) == enough:
                reached.set()
            seat = stage.seat(f"asker-{channel}", channel)
            with suppress(AssertionError, ConnectionError):  # no ack, which Slack tells the sender
                await seat.command("magi", question="Adopt a cat?")
                acknowledged.add(channel)

    for _ in range(KILLS):
        enough, reached = len(sent) + chance.randint(20, 55), asyncio.Event()
        async with asyncio.TaskGroup() as group:
            askers = [group.create_task(keep_asking(enough, reached)) for _ in range(AT_ONCE)]
            await reached.wait()
            await asyncio.sleep(chance.uniform(0, 0.1))
            server.process.kill()
            await stage.slack.until(lambda: not stage.slack.sockets)
            for asker in askers:
                asker.cancel()
        await server.restart()
    await server.settle()

    cards = {channel: stage.messages(channel) for channel in sent}
    found = Counter(
        lost=sum(not cards[channel] for channel in acknowledged),
        doubled=sum(len(each) > 1 for each in cards.values()),
        pending=sum(card.colours != APPROVED for each in cards.values() for card in each),
    )
    print(f"{KILLS} kills, {len(sent)} sent, {len(acknowledged)} acknowledged, {dict(found)}")
    assert acknowledged and found.total() == 0
