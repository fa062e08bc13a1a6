"""Measure the real process over loopback: `python -m benchmarks.speed [NAME...]`."""

import argparse
import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack
from functools import partial
from statistics import median
from time import perf_counter

from benchmarks.bench import MODEL_SECONDS, until_each
from benchmarks.bots import (
    HIGH_LIMITS,
    NO_LIMITS,
    ROOT,
    api_client,
    bare_script,
    on_discord,
    on_postgres,
    on_slack,
    through_api,
)
from benchmarks.long_history import CHANNEL, RARE_WORD, fill
from tests.rig import postgres
from tests.scenarios.plans import JSON

HEAVY = {"slack_bolt", "slack_sdk", "discord", "sqlalchemy", "asyncpg", "openai", "xllamacpp"}


def spread(values, unit="s", digits=3):
    low, middle, high = (
        f"{each:.{digits}f}" for each in (min(values), median(values), max(values))
    )
    return f"{middle} {unit} ({low} to {high})"


async def targets(options):
    """Every target, on Slack and SQLite, beside the bare script. Each process starts once."""
    async with AsyncExitStack() as running:
        ours = await running.enter_async_context(on_slack(**HIGH_LIMITS))
        idle = ours.megabytes
        bare = await running.enter_async_context(bare_script(ours))
        theirs, mine = await _figures(options, bare, ours)
        print(f"{'':44}{'MAGI':>10}{'Bare':>10}{'Ratio':>8}   Target")
        for work, name, base, target in (
            ("CPU for one vote, ms", "cpu", theirs["cpu"], "2.2 times the bare script's"),
            (
                f"{options.burst} at once, to the last verdict, s",
                "last",
                theirs["last"],
                "1.5 times",
            ),
            ("  the slowest ack, s", "ack", None, "0.5 s"),
            ("One vote, to its verdict, s", "verdict", MODEL_SECONDS, "1.05 times the model's 2 s"),
            ("The summing-up, after the last unit, s", "advice", MODEL_SECONDS, "one more call"),
        ):
            ratio = f"{mine[name] / base:.2f}" if base else ""
            print(f"{work:44}{mine[name]:10.3f}{theirs[name]:10.3f}{ratio:>8}   {target}")
        print(f"{'Memory when idle, MB':44}{idle:10.0f}{'':18}   160 MB")
        ours.pace(0)
        for fifth in range(1, 6) if options.votes else ():
            while ours.votes < options.votes * fifth // 5:
                await ours.burst(50)
            print(f"{f'  after {ours.votes:,} votes':44}{ours.megabytes:10.0f}{'':18}   flat")


async def entrances(options):
    """The same work elsewhere. The API's result comes with the summing-up, so after two calls."""
    bots = {"Discord": on_discord, "The API": through_api, "Slack on PostgreSQL": on_postgres}
    print(f"{'':22}{'One vote':>10}{'Summing-up':>12}{f'{options.burst} at once':>14}", end="")
    print(f"{'Slowest ack':>14}{'CPU per vote':>14}")
    for name, bot in bots.items():
        if bot is on_postgres and not postgres.SERVER:
            print(f"{name:22}not measured: run this under .ci/with-postgres")
            continue
        async with bot(**HIGH_LIMITS) as bench:
            [got] = await _figures(options, bench)
        print(
            f"{name:22}{got['verdict']:8.3f} s{got['advice']:10.3f} s{got['last']:12.2f} s"
            f"{got['ack']:12.3f} s{got['cpu']:11.1f} ms"
        )


async def _figures(options, *benches):
    """Medians, but the slowest of all acks. The bots take turns in each round."""
    singles, bursts = ({bench: [] for bench in benches} for _ in range(2))
    for bench in benches:
        bench.pace(0)
        await bench.burst(1)  # the first vote loads what it needs
        bench.pace(MODEL_SECONDS)
    for _ in range(options.rounds):
        for bench in benches:
            singles[bench].append(await bench.burst(1))
            bursts[bench].append(await bench.burst(options.burst))
    assert not any(run.refused for runs in bursts.values() for run in runs)
    return [
        {
            "verdict": median(run.verdict for run in singles[bench]),
            "advice": median(run.advice for run in singles[bench]),
            "last": median(run.verdict for run in bursts[bench]),
            "ack": max(run.ack for run in bursts[bench]),
            "cpu": median(run.cpu for run in bursts[bench]) * 1000 / options.burst,
        }
        for bench in benches
    ]


async def early(options):
    async with on_slack() as bench:
        bench.pace(1, balthasar=2, casper=6)
        bench.has_verdict = lambda card: "APPROVE" in card.headline
        times = [(await bench.burst(1)).verdict for _ in range(options.rounds)]
    print(f"Verdict visible with units of 1, 2 and 6 s: {spread(times)}")


async def thousand(options):
    for name, settings in (("default limits", {}), ("no limits", NO_LIMITS)):
        async with on_slack(**settings) as bench:
            run = await bench.burst(1000)
        print(
            f"1,000 at once, {name}: slowest ack {run.ack:.2f} s, {1000 - run.refused} finished "
            f"and {run.refused} refused within {run.verdict:.1f} s"
        )


async def waiters(options):
    """Each client waits for a plan of its own, which is the most that the server has to read."""
    async with on_slack(**NO_LIMITS) as bench:
        alone = [(await bench.burst(1)).verdict for _ in range(options.rounds)]
        async with api_client(bench.server) as client:
            bench.pace(0)
            keys = []
            for number in range(500):
                plan = JSON | {"goal": JSON["goal"] | {"statement": f"Table {number} has moved"}}
                keys.append((await (await client.post("plan", json={"plan": plan})).json())["key"])
            await bench.server.settle()
            bench.pace(MODEL_SECONDS)
            waits = [asyncio.ensure_future(client.get(f"plan?id={key}&wait=200")) for key in keys]
            await asyncio.sleep(5)
            cpu, started = bench.cpu, perf_counter()
            await asyncio.sleep(5)
            share = (bench.cpu - cpu) / (perf_counter() - started)
            beside = [(await bench.burst(1)).verdict for _ in range(options.rounds)]
            assert not any(each.done() for each in waits)
            print(f"One vote, alone: {spread(alone)}; with 500 waiting clients: {spread(beside)}")
            print(f"  waiting takes {share:.1%} of a core; memory {bench.megabytes:.0f} MB")
            for each in waits:
                each.cancel()


async def history(options):
    for size in (10_000, 100_000):
        async with on_slack(partial(fill, size), **NO_LIMITS) as bench:
            bench.pace(0)
            seat = bench.newcomer(CHANNEL)
            answer = partial(_answer_time, seat)
            works = {
                "search": partial(answer, "magi history", words=RARE_WORD),
                "page": partial(answer, "magi history"),
                "filters": partial(answer, "magi history", verdict="veto", since="2020"),
                "statistics": partial(answer, "magi stats"),
                "new vote": partial(_verdict_time, bench, seat),
            }
            for name, work in works.items():
                await work()  # the first loads libraries
                cpu = bench.cpu
                times = [1000 * await work() for _ in range(21)]
                used = 1000 * (bench.cpu - cpu) / len(times)
                print(f"At {size:,}, {name}: {used:.0f} ms of CPU; {spread(times, 'ms', 1)}")
            assert "No.0001" in seat.inbox()[0].text, "the search missed the oldest decision"


async def _answer_time(seat, command, **options):
    answers, started = len(seat.inbox()), perf_counter()
    await seat.command(command, **options)
    return await until_each([seat], lambda seat: len(seat.inbox()) > answers) - started


async def _verdict_time(bench, seat):
    seat.channel.messages.clear()
    return (await bench.timed([seat])).verdict


async def imports(options):
    plan = ROOT / "tests" / "core" / "method" / "samples" / "plan.md"
    for name, args in (("--help", ["--help"]), ("plan check", ["plan", "check", plan])):
        seconds, modules = await asyncio.to_thread(_run_magi, args)
        print(f"magi {name}: {seconds:.2f} s; heavy imports: {sorted(modules & HEAVY) or 'none'}")


def _run_magi(args):
    command = [sys.executable, "-X", "importtime", "-c", "from bot.cli.main import main; main()"]
    started = perf_counter()
    log = subprocess.run([*command, *args], capture_output=True, text=True, check=True).stderr
    return perf_counter() - started, {line.split("|")[-1].strip() for line in log.splitlines()}


def main():
    every = (targets, entrances, early, thousand, waiters, history, imports)
    known = {each.__name__: each for each in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(known)}; by default the first two")
    parser.add_argument("--rounds", type=int, default=3, help="runs that a median is taken of")
    parser.add_argument("--burst", type=int, default=100, help="votes at once")
    parser.add_argument("--votes", type=int, default=10_000, help="votes to watch memory over")
    options = parser.parse_args()
    if not known.keys() >= set(options.names):
        parser.error(f"choose from {', '.join(known)}")
    sys.stdout.reconfigure(line_buffering=True)
    for name in options.names or ("targets", "entrances"):
        asyncio.run(known[name](options))


if __name__ == "__main__":
    main()
