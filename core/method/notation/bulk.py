"""Keeping the time to read a text short, however many lines it has."""

from collections.abc import Sequence

from core.locales import Refusal, phrase
from core.method.limits import MANY_LINES, limit_tasks
from core.method.notation.lines import parse_line, split_at_colon
from core.method.notation.words import TASK_LABELS

_TINY = 10
_LONGEST_GAP = 2


def refuse_junk(text: str) -> None:
    """A plan's items all differ, and its tasks say when they are done."""
    said = [line for line in map(str.strip, text.splitlines()) if line]
    if len(said) <= MANY_LINES:
        return
    tiny = [line for line in said if len(line) < _TINY]
    if len(tiny) - len(set(tiny)) > MANY_LINES or not (labels := _criterion_labels(said)):
        raise Refusal(phrase("plan.too_many_lines", count=len(said), limit=MANY_LINES))
    limit_tasks(sum(map(TASK_LABELS.is_written, labels)))  # a mere `done:` may be anything


def worth_reading(lines: Sequence[str]) -> Sequence[int]:
    """The numbers of the lines. In a text with very many, a run of blank ones is cut short."""
    if len(lines) <= MANY_LINES:
        return range(1, len(lines) + 1)
    numbers, gap = [], 0
    for number, line in enumerate(lines, 1):
        gap = 0 if line.strip() else gap + 1
        if gap <= _LONGEST_GAP:
            numbers.append(number)
    return numbers


def _criterion_labels(lines: Sequence[str]) -> list[str]:
    parts = (split_at_colon(parse_line(x).text) for x in lines if ":" in x or "：" in x)
    return [label for label, _ in filter(None, parts) if TASK_LABELS.meaning(label) == "done_when"]
