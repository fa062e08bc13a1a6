"""Measure the real process over loopback: `python -m benchmarks.speed [NAME...]`."""

import asyncio
import subprocess
import sys
from functools import partial
from statistics import median
from time import perf_counter

import aiohttp

from benchmarks.bench import MODEL_SECONDS, NO_LIMITS, ROOT, bare_script, magi
from benchmarks.long_history import CHANNEL, RARE_WORD, fill
from tests.scenarios.plans import JSON

ROUNDS = 5
HEAVY = {"slack_bolt", "slack_sdk", "discord", "sqlalchemy", "asyncpg", "openai", "xllamacpp"}


def spread(values, unit="s", digits=3):
    low, middle, high = (
        f"{each:.{digits}f}" for each in (min(values), median(values), max(values))
    )
    return f"{middle} {unit} ({low} to {high})"


async def vote():
    for name, bot in (("bare script", bare_script), ("MAGI", magi)):
        async with bot() as bench:
            times = [await bench.vote() for _ in range(ROUNDS)]
        print(f"One vote, {name}: {spread(times)}; the first took {times[0]:.3f} s")
    print(f"  {median(times) / MODEL_SECONDS:.3f} times the model's time")


async def early():
    async with magi() as bench:
        bench.pace(1, 1, 2, 6)
        times = [await bench.vote(lambda card: "APPROVE" in card.headline) for _ in range(3)]
    print(f"Verdict visible with units of 1, 2 and 6 s: {spread(times)}")


async def hundred():
    """Each round has new processes, and the two bots take turns."""
    bursts = {"bare script": [], "MAGI": []}
    for _ in range(ROUNDS):
        for name, bot in zip(bursts, (bare_script, magi), strict=True):
            async with bot() as bench:
                await bench.vote()
                bursts[name].append(await bench.burst(100))
    for name, runs in bursts.items():
        assert all(run.finished == 100 for run in runs)
        print(
            f"100 at once, {name}: last card {spread([run.last_card for run in runs])}, "
            f"slowest ack {max(run.slowest_ack for run in runs):.3f} s, "
            f"CPU per vote {spread([run.cpu * 10 for run in runs], 'ms', 1)}"
        )
    bare, ours = (median(run.last_card for run in runs) for runs in bursts.values())
    print(f"  {ours / bare:.2f} times the bare script's")


async def thousand():
    for name, settings in (("default limits", {}), ("no limits", NO_LIMITS)):
        async with magi(**settings) as bench:
            run = await bench.burst(1000)
        print(
            f"1,000 at once, {name}: slowest ack {run.slowest_ack:.2f} s, {run.finished} finished "
            f"and {run.refused} refused within {run.last_card:.1f} s"
        )


async def memory():
    async with magi(**NO_LIMITS) as bench, asyncio.timeout(900):
        print(f"Memory, idle: {bench.megabytes:.0f} MB")
        bench.pace(0, 0, 0, 0)
        for votes in range(20, 10_001, 20):
            await bench.burst(20)
            if votes in (1000, 2500, 5000, 7500, 10_000):
                print(f"  after {votes:,} votes: {bench.megabytes:.0f} MB")


async def waiters():
    """Each client waits for a plan of its own, which is the most that the server has to read."""
    async with magi(**NO_LIMITS) as bench:
        secret = (await bench.server.run("token", "create", "ci")).stdout.strip()
        alone = [await bench.vote() for _ in range(ROUNDS)]
        async with aiohttp.ClientSession(
            f"{bench.server.url}/magi/api/",
            headers={"Authorization": f"Bearer {secret}"},
            connector=aiohttp.TCPConnector(limit=0),
        ) as client:
            bench.pace(0, 0, 0, 0)
            keys = []
            for number in range(500):
                plan = JSON | {"goal": JSON["goal"] | {"statement": f"Table {number} has moved"}}
                keys.append((await (await client.post("plan", json={"plan": plan})).json())["key"])
            await bench.server.settle()
            bench.pace(1, *[MODEL_SECONDS] * 3)
            waits = [asyncio.ensure_future(client.get(f"plan?id={key}&wait=200")) for key in keys]
            await asyncio.sleep(5)
            cpu, started = bench.cpu, perf_counter()
            await asyncio.sleep(5)
            share = (bench.cpu - cpu) / (perf_counter() - started)
            beside = [await bench.vote() for _ in range(ROUNDS)]
            assert not any(each.done() for each in waits)
            print(f"One vote, alone: {spread(alone)}; with 500 waiting clients: {spread(beside)}")
            print(f"  waiting takes {share:.1%} of a core; memory {bench.megabytes:.0f} MB")
            for each in waits:
                each.cancel()


async def history():
    for size in (10_000, 100_000):
        async with magi(partial(fill, size), **NO_LIMITS) as bench:
            bench.pace(0, 0, 0, 0)
            seat = bench.newcomer(CHANNEL)
            answer = partial(bench.answer_time, seat)
            works = {
                "search": partial(answer, "magi history", words=RARE_WORD),
                "page": partial(answer, "magi history"),
                "filters": partial(answer, "magi history", verdict="veto", since="2020"),
                "statistics": partial(answer, "magi stats"),
                "new vote": partial(bench.vote, seat=seat),
            }
            for name, work in works.items():
                await work()  # the first loads libraries
                cpu = bench.cpu
                times = [1000 * await work() for _ in range(21)]
                used = 1000 * (bench.cpu - cpu) / len(times)
                print(f"At {size:,}, {name}: {used:.0f} ms of CPU; {spread(times, 'ms', 1)}")
            assert "No.0001" in seat.inbox()[0].text, "the search missed the oldest decision"


async def imports():
    plan = ROOT / "tests" / "core" / "method" / "samples" / "plan.md"
    for name, args in (("--help", ["--help"]), ("plan check", ["plan", "check", plan])):
        seconds, modules = await asyncio.to_thread(_run_magi, args)
        print(f"magi {name}: {seconds:.2f} s; heavy imports: {sorted(modules & HEAVY) or 'none'}")


def _run_magi(args):
    command = [sys.executable, "-X", "importtime", "-c", "from bot.cli.main import main; main()"]
    started = perf_counter()
    log = subprocess.run([*command, *args], capture_output=True, text=True, check=True).stderr
    return perf_counter() - started, {line.split("|")[-1].strip() for line in log.splitlines()}


def main(names):
    known = {
        each.__name__: each
        for each in (vote, early, hundred, thousand, memory, waiters, history, imports)
    }
    if not known.keys() >= set(names):
        sys.exit(f"Choose from: {', '.join(known)}")
    for name in names or known:
        asyncio.run(known[name]())


if __name__ == "__main__":
    main(sys.argv[1:])
