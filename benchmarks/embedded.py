"""Time votes on the embedded model: `python -m benchmarks.embedded [MAGI...]`.

Each MAGI is the `magi` program of an installation, so two releases can be compared in one run.
"""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

QUESTIONS = (
    "Should we add tests before the refactor?",
    "The printer jams every day, and a repair costs little. Should we have it repaired?",
    "要不要把周会改到周四下午？",
)


def stored_vote(home):
    """The ledger is read from outside, since that works for every release."""
    address = f"file:{Path(home) / 'ledger.sqlite'}?mode=ro"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as ledger:
        for (body,) in ledger.execute("SELECT body FROM decisions"):
            return json.loads(body)
    return None


def timed_vote(magi, question):
    """Seconds until the question is stored, and from then to the verdict and to the end."""
    with TemporaryDirectory() as home:
        started, asked, decided = time.monotonic(), None, None
        with subprocess.Popen(
            [magi, "ask", question],
            cwd=home,
            env=os.environ | {"MAGI_HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None:
                time.sleep(0.2)
                if not decided and (vote := stored_vote(home)):
                    asked = asked or time.monotonic()
                    decided = vote.get("verdict") and time.monotonic()
        assert decided, f"{magi} gave no verdict"
        return asked - started, decided - asked, time.monotonic() - asked


def main():
    for magi in sys.argv[1:] or ["magi"]:
        runs = [timed_vote(magi, question) for question in QUESTIONS]
        print(magi)
        for name, times in zip(
            ("start", "verdict", "all reasons"), zip(*runs, strict=True), strict=True
        ):
            print(f"  {name}: {median(times):.1f} s ({min(times):.1f} to {max(times):.1f})")


if __name__ == "__main__":
    main()
