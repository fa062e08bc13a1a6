"""Print the accuracy and speed of the text rules: `python benchmarks/text_rules.py`."""

import json
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from core.council.keywords import Keywords
from core.method.observable.criteria import is_observable
from core.secrets import holds_mask, mask_secrets

CASES = Path(__file__).parent.parent / "tests" / "cases"

Rule = Callable[[str], object]


def read_cases(name: str, label: str) -> list[tuple[str, bool]]:
    lines = (CASES / name).read_text("utf-8").splitlines()
    return [(case["text"], case[label]) for case in map(json.loads, lines)]


def print_accuracy(name: str, label: str, rule: Rule) -> None:
    cases = read_cases(name, label)
    for expected in (True, False):
        right = [bool(rule(text)) is expected for text, truth in cases if truth is expected]
        kind = label if expected else f"not {label}"
        print(
            f"{name:26} {kind:15} {sum(right)}/{len(right)} right ({sum(right) / len(right):.1%})"
        )


def print_speed(name: str, rule: Rule, characters: int) -> None:
    sample = "\n".join(text for text, _ in read_cases("criticality.jsonl", "critical"))
    lines = enumerate(sample.splitlines() * (characters // len(sample) + 1))
    text = "\n".join(f"{number} {line}" for number, line in lines)[:characters]  # no two alike
    seconds = min(timeit.repeat(partial(rule, text), timer=time.process_time, number=1, repeat=5))
    print(f"{name:26} {characters:,} characters in {seconds * 1000:.0f} ms")


def masks(line: str) -> bool:
    filled = line.replace("‹password›", "hunter22").replace("‹hex›", "3f9a1c7e5b2d4860" * 2)
    return holds_mask(mask_secrets(filled.replace("‹token›", "Zq8xT2mLp0Rk7VwN4b" * 2)))


def main() -> None:
    find = Keywords().find
    print_accuracy("secrets.jsonl", "secret", masks)
    for name in ("criticality.jsonl", "criticality-hard.jsonl", "criticality-hurried.jsonl"):
        print_accuracy(name, "critical", find)
    for name in ("criteria.jsonl", "criteria-hard.jsonl"):
        print_accuracy(name, "observable", is_observable)
    print_speed("secrets", mask_secrets, 256_000)
    print_speed("critical words", find, 22_000)
    print_speed("observable criteria", is_observable, 4_000)


if __name__ == "__main__":
    main()
