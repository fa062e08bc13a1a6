"""Fuzz each parser in turn. The exit code is 1 if anything was found."""

import argparse
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from tests.fuzz.running import PARSERS, fuzz

options = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
options.add_argument("--parser", action="append", choices=PARSERS, help="default: all of them")
options.add_argument("--seconds", type=float, default=600, help="CPU time for each parser")
options.add_argument("--seed", type=int, default=1)
options.add_argument("--folder", type=Path, help="for findings; a later run goes on from it")
given = options.parse_args()

folder = given.folder or Path(tempfile.mkdtemp(prefix="magi-fuzz-"))
os.environ["PYTHONHASHSEED"] = "0"
failed = False
for name in given.parser or PARSERS:
    # libFuzzer never returns, so each run has a process of its own.
    run = multiprocessing.get_context("spawn").Process(
        target=fuzz, args=(name, given.seconds, given.seed, folder)
    )
    run.start()
    run.join()
    failed |= run.exitcode != 0
sys.exit(failed)
