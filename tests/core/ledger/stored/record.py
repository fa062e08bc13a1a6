"""Have a team use the bot, and store its ledger: `python -m tests.core.ledger.stored.record`."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from bot.chat.cards import Colour
from core.ledger.formats import FORMATS
from tests.rig.model import LoopbackModel, error
from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team
from tests.scenarios import plans


async def use_everything(team, model):
    alice, bob, admin = team.alice, team.bob, team.admin
    for text in ("# CASPER-3: Auditor\n\nTrust receipts.", "# CASPER-3: Poet\n\nJudge by beauty."):
        await admin.command("magi persona")
        await admin.fill(admin.told, "Edit CASPER-3", text=text)
    await alice.command("magi display", mode="detail")

    card = await alice.magi("Should standup move to 10:15?", label="Standup")
    await bob.fill(card, "Record decision", went_ahead="no", why="School runs")
    await bob.fill(card, "Appeal", change="Term has ended.")
    model.answers(balthasar=[error(401, "Bad key"), "approve"])
    await bob.magi("删除生产库里的旧表？")

    plan = await plans.post_plan(alice)
    await bob.click(plan, "Approve")
    await bob.fill(plan, "Revise", constraints="hard: No downtime at all")
    await plans.submit_plan(bob, tasks=plans.VAGUE_TASKS)

    model.hold("casper")
    unfinished = await alice.magi("Shall we meet on Fridays?")
    await team.until(lambda: unfinished.colours.count(Colour.BLUE) == 2)


async def record(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAGI_HOME", home)
        patch.delenv("MAGI_DATABASE_URL", raising=False)
        patch.chdir(home)
        async with (
            SlackStage() as stage,
            LoopbackModel() as model,
            Team(stage, model, patch) as team,
        ):
            await use_everything(team, model)
    with closing(sqlite3.connect(Path(home) / "ledger.sqlite")) as ledger:
        return "".join(f"{statement}\n" for statement in ledger.iterdump())


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        dump = asyncio.run(record(folder))
    with (Path(__file__).parent / f"{FORMATS[-1]}.sql").open("x", encoding="utf-8") as file:
        file.write(dump)
