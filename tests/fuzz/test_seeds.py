import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECK_SEEDS = """
import os
from tests.fuzz.{} import SEEDS, check

for seed in SEEDS:
    check(seed)
print(len(SEEDS), flush=True)
os._exit(0)  # as the fuzzer does, with the ledger still open
"""


@pytest.mark.slow
@pytest.mark.parametrize("parser", ["commands", "plans", "replies", "imports"])
def test_the_fuzzer_still_fits_the_parser(parser, tmp_path):
    """In a process of its own, since a parser's module keeps an event loop open."""
    printed = subprocess.check_output(
        [sys.executable, "-c", CHECK_SEEDS.format(parser)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    assert int(printed) > 0
