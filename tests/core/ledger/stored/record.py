"""Have a team use the bot, and store its ledger and export.

Run `python -m tests.core.ledger.stored.record` once for each new format.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from bot.chat.cards import Colour
from core.ledger.formats import FORMATS
from tests.rig.api import serving_api
from tests.rig.model import UNITS, LoopbackModel, error
from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team
from tests.rig.terminal import run_magi
from tests.scenarios import plans
from tests.scenarios.test_evidence import png
from tests.scenarios.test_polls import RANKINGS, in_days, poll
from tests.scenarios.test_programs import token_from_chat


async def set_up(team):
    admin = team.admin
    for text in ("# CASPER-3: Auditor\n\nTrust receipts.", "# CASPER-3: Poet\n\nJudge by beauty."):
        await admin.command("magi persona")
        await admin.fill(admin.told, "Edit CASPER-3", text=text)
    await admin.submit((await admin.command("magi brief")).form, text="We run a bakery.")
    await admin.submit((await admin.command("method rules")).form, approvals="2")
    await team.alice.command("magi display", mode="detail")


async def vote(team, model):
    alice, bob = team.alice, team.bob
    card = await alice.magi("Should standup move to 10:15?", label="Standup")
    await bob.fill(card, "Ask why", question="What about the school run?", unit="casper")
    await bob.fill(card, "Record decision", went_ahead="no", why="School", look_back=in_days(30))
    await bob.fill(card, "Appeal", change="Term has ended.")

    files = [("deploy.log", b"ERROR disk full"), ("graph.png", png())]
    await alice.submit((await alice.command("magi")).form, question="Can we deploy?", file=files)

    model.answers(**RANKINGS)
    closed = await poll(alice, "Which pet?", option=["Cat", "Dog"])
    await bob.click(closed, "Dog")
    await bob.fill(bob.told, "Add a reason", reason="Walks")
    await alice.click(closed, "Close poll")
    model.answers(**dict.fromkeys(UNITS, "approve"))
    await bob.click(await poll(alice, "Open on Sundays?"), "Yes")

    model.answers(balthasar=[error(401, "Bad key"), "approve"])
    await bob.magi("删除生产库里的旧表？")


async def plan(team):
    alice, bob = team.alice, team.bob
    card = await plans.post_plan(alice)
    await alice.fill(card, "Pick reviewers", reviewers=bob.id)
    await team.admin.fill(card, "Request changes", reason="No rollback.")
    await alice.fill(card, "Revise", constraints="hard: No downtime at all")
    await bob.fill(card, "Approve with a note", note="On a Sunday.")
    await plans.submit_plan(bob, tasks=plans.VAGUE_TASKS)


async def let_programs_in(team):
    async with serving_api(team.bot.magi, team.bot.chats) as api:
        ci = api.client(await token_from_chat(team, owner=team.alice.id))
        await ci.post("vote", json={"question": "Ship it?"}, headers={"Idempotency-Key": "1"})
        for _ in range(2):
            await team.alice.command("magi web")
        (address,) = team.alice.told.links.values()
        await api.browser().post("session", json={"link": address.rpartition("/")[2]})
    await team.settle()


async def use_everything(team, model):
    await team.restart(MAGI_PUBLIC_URL="https://magi.example.com")
    await set_up(team)
    await vote(team, model)
    await plan(team)
    await let_programs_in(team)

    model.hold("casper")
    unfinished = await team.alice.magi("Shall we meet on Fridays?")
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
        export = (await run_magi("export")).stdout
    with closing(sqlite3.connect(Path(home) / "ledger.sqlite")) as ledger:
        return "".join(f"{statement}\n" for statement in ledger.iterdump()), export


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        texts = asyncio.run(record(folder))
    for ending, text in zip((".sql", "-export.jsonl"), texts, strict=True):
        with (Path(__file__).parent / f"{FORMATS[-1]}{ending}").open("x", encoding="utf-8") as file:
            file.write(text)
