"""The first release was stopped with a vote, a review and a draft open. This one takes over.

`0001-at-work.sql` is its ledger, and `0001-at-work.jsonl` what its Slack channel showed.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.chat.cards import Colour
from tests.rig.model import UNITS
from tests.rig.slack.stage import SlackStage
from tests.rig.slack.world import Message
from tests.rig.team import Team
from tests.scenarios import plans

STORED = Path(__file__).parents[1] / "core" / "ledger" / "stored"


def restore(stage, home):
    """Return the channel's messages twice: as they will be redrawn, and as they were."""
    home.mkdir()
    with closing(sqlite3.connect(home / "ledger.sqlite")) as ledger:
        dump = (STORED / "0001-at-work.sql").read_text("utf-8")
        ledger.executescript(
            f"PRAGMA journal_mode=WAL; {dump}".replace("http://127.0.0.1:0", stage.slack.url)
        )
    for name in ("alice", "bob", "ada", "gus"):  # in this order they get the ids that they had
        channel = stage.seat(name).channel
    for _ in range(1000):
        stage.slack.world.new_id("spent")
    lines = (STORED / "0001-at-work.jsonl").read_text("utf-8").splitlines()
    live, old = ([Message(channel, **json.loads(line)) for line in lines] for _ in range(2))
    channel.messages |= {message.ts: message for message in live}
    return live, old


def find(messages, words):
    return next(message for message in messages if words in message.text)


async def test_its_jobs_finish_and_its_buttons_work(model, monkeypatch, tmp_path):
    model.answers(plan=plans.JSON)
    async with SlackStage() as stage:
        live, old = restore(stage, tmp_path / "home")
        async with Team(stage, model, monkeypatch) as team:
            await team.settle()
            vote, plan = find(live, "Fridays"), find(live, "MAGI-PLAN")
            assert vote.colours == plan.colours == [Colour.BLUE] * 3 and len(vote.thread) == 3
            assert [len(model.requests(name)) for name in (*UNITS, "plan")] == [0, 0, 2, 1]

            await team.bob.click(find(old, "MAGI-PLAN"), "Approve")
            assert "Signed off" in plan.headline
            await team.alice.click(find(old, "Fridays"), "Refresh")
            assert "Details" in vote.controls
            await team.bob.fill(find(old, "standup"), "Record decision", went_ahead="no", why="Bus")
            assert "Bus" in find(live, "standup").text
            appeal = team.bob.fill(find(old, "standup"), "Appeal", change="Term has ended.")
            assert "No.0004" in (await team.bob.card_after(appeal)).text
            await team.bob.click(next(m for m in old if "Open draft" in m.controls), "Open draft")
            await team.bob.click(team.bob.told, "Post")
            assert "Posted: MAGI-PLAN No.0002" in team.bob.told.text
