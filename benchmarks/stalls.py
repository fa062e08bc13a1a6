"""How long the worst input within the limits holds the event loop: `python -m benchmarks.stalls`.

The bot runs in this process against the Slack stand-in. A stall is the process's CPU time between
two passes of the loop, so it includes a thread that holds the GIL and the stand-in's own work, and
does not depend on what else the machine is doing.
"""

import asyncio
import json
import sys
import time
from tempfile import TemporaryDirectory

import pytest

from bot.server.warming import warm_up
from tests.rig.model import LoopbackModel
from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team
from tests.scenarios import plans

LIMIT_MS = 100
QUESTION = "Shall we run it?"
PROSE = "We moved the billing tables on Monday, and the password policy did not change. "
CHINESE = "我们周一迁移了账单表，密码策略没有改变。"
MARKS = "a" + "\u0301\u0316" * 15_000


def with_context(text):
    return lambda team: team.alice.command("magi", question=QUESTION, context=text[:20_000])


def with_files(*texts):
    files = [(f"file-{number}.log", text.encode()) for number, text in enumerate(texts)]

    async def ask(team):
        form = (await team.alice.command("magi")).form
        await team.alice.submit(form, question=QUESTION, file=files)

    return ask


async def long_thread(team):
    root = await team.bob.say("It began.")
    for _ in range(300):
        await team.bob.say(PROSE * 50, thread=root)
        await asyncio.sleep(0)
    await team.alice.mention(QUESTION, thread=root)


def uploading(text, times=1):
    async def upload(team):
        for number in range(times):
            content = text.replace("Billing reads", f"Billing {number} reads").encode()
            await team.alice.command("method", file=("plan.md", content))
        if "Post" in team.alice.told.controls:
            await team.alice.click(team.alice.told, "Post")

    return upload


def largest_plan():
    plan = plans.long_plan(200)
    for task in plan["tasks"]:
        task["assumeReasons"] = [PROSE * 12]
    return json.dumps(plan)


def shared_check():
    ids = [f"t{number}" for number in range(200)]
    tasks = "".join(f"- {id}: Move\n  - fails if: It locks\n  - done when: 9 rows\n" for id in ids)
    checks = f"- {', '.join(ids)}: Run `make check`\n  - expect: Exit code 0. {PROSE * 45}\n" * 40
    head, _, rest = plans.MARKDOWN.partition("## Tasks")
    return f"{head}## Tasks\n{tasks}\n## Verification\n{checks}\n{rest[rest.index('## Assess') :]}"


INPUTS = {
    "A context of prose": with_context(PROSE * 300),
    "A context in Chinese": with_context(CHINESE * 1000),
    "A context of combining marks": with_context(MARKS),
    "A context of the word for password": with_context("密码" * 10_000),
    "A thread of 300 long messages": long_thread,
    "Three logs of 9 MB": with_files(*[f"{PROSE}\n" * 110_000] * 3),
    "A file in Chinese": with_files(CHINESE * 10_000),
    "A file of combining marks": with_files(MARKS * 4),
    "A plan of 200 tasks and 240 kB": uploading(largest_plan()),
    "A plan whose checks name 200 tasks": uploading(shared_check()),
    "A plan of combining marks": uploading(plans.MARKDOWN + MARKS),
    "A plan of tiny lines": uploading(plans.MARKDOWN + "- a\n" * 60_000),
    "Twenty uploads of large plans": uploading(plans.MARKDOWN + f"{PROSE}\n" * 300, times=20),
}


async def longest_stall(work):
    longest, task = 0.0, asyncio.ensure_future(work)
    while not task.done():
        before = time.process_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.process_time() - before)
    await task
    return longest * 1000


async def main(home, wanted):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAGI_HOME", home)
        patch.setenv("MAGI_PERSON_HOURLY_LIMIT", "0")
        patch.delenv("MAGI_DATABASE_URL", raising=False)
        patch.chdir(home)
        async with (
            SlackStage() as stage,
            LoopbackModel() as model,
            Team(stage, model, patch) as team,
        ):
            await team.alice.magi(QUESTION)
            await plans.post_plan(team.alice)
            warm_up(team.bot.magi.context.keywords)
            for name, send in INPUTS.items():
                if wanted in name:
                    started = time.process_time()
                    stall = await longest_stall(send(team))
                    total, mark = time.process_time() - started, "  over" * (stall > LIMIT_MS)
                    print(f"{name:40}{stall:6.0f} ms of {total:5.1f} s{mark}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(folder, " ".join(sys.argv[1:])))
