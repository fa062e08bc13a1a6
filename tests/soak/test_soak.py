"""kill -9 at seeded moments, under mixed traffic, while the platforms and the model fail.

TEST_KILLS sets the number of kills, and TEST_SEED the seed. It fixes what is asked, which faults
come and how the kills are spaced, but not how processes interleave. Add `-s` to see the counts.
"""

import os
import re
from collections import Counter
from contextlib import nullcontext

import pytest

from tests.rig.postgres import new_database
from tests.soak.checks import EXCEPTIONS, FAILURES, Checks
from tests.soak.records import read_records
from tests.soak.run import Soak

KILLS = int(os.environ.get("TEST_KILLS", "3"))
SEED = int(os.environ.get("TEST_SEED", "1"))


@pytest.mark.slow
@pytest.mark.timeout(600 + 60 * KILLS)
@pytest.mark.parametrize("replicas", [1, 2], ids=["sqlite", "postgres"])
async def test_nothing_is_lost_doubled_left_pending_or_crossed(
    replicas, model, tmp_path, monkeypatch
):
    async with new_database() if replicas > 1 else nullcontext("") as url:
        monkeypatch.setenv("MAGI_DATABASE_URL", url)
        async with Soak(SEED, model, tmp_path, replicas) as soak:
            await soak.run(KILLS)
            checks = Checks(soak, await read_records()).run()
            print_counts(soak, checks)
            print(f"The servers' logs are in {tmp_path}")

            assert [name for name in FAILURES if checks.found[name]] == []
            assert checks.cards
            if KILLS >= 100:  # a kind that is always cut short would prove nothing
                assert all(endings["result"] for endings in checks.endings.values())


def print_counts(soak, checks):
    def show(name, counts):
        print(f"{name}: {counts.total()}", *(f"{n} {each}" for each, n in counts.items()), sep="; ")

    print(f"\nSeed {SEED}, {len(soak.replicas)} serving, {checks.cards} cards")
    show("Kills", soak.kills)
    show("Platform faults", soak.weather.counts)
    print(f"Model faults: {soak.council.faults.total()}")
    log = "".join(each.log for each in soak.replicas)
    show("Errors logged", Counter(re.findall(r" ERROR (?:\[.*?\] )?(.*)", log)))
    show("Requests", sum(checks.endings.values(), Counter()))
    for (kind, platform), endings in sorted(checks.endings.items()):
        show(f"  {kind} on {platform}", endings)
    for title, names in (("Stated exception", EXCEPTIONS), ("Failure", FAILURES)):
        for name in names:
            print(f"{title}, {name}: {len(checks.found[name])}")
            for case in checks.found[name][:10] if names is FAILURES else ():
                print(f"  {case}")
