"""Keeping the time to read a text short, however many lines it has."""

from collections.abc import Sequence

from core.locales import Refusal, phrase
from core.method.limits import MANY_LINES
from core.method.notation.lines import labelled, parse_line
from core.method.notation.words import TASK_LABELS

_TINY = 10
_LONGEST_GAP = 2


def refuse_junk(text: str) -> None:
    """A plan's items all differ, and its tasks say when they are done."""
    said = [line for line in map(str.strip, text.splitlines()) if line]
    if len(said) <= MANY_LINES:
        return
    tiny = [line for line in said if len(line) < _TINY]
    labels = (x for x in dict.fromkeys(said) if ":" in x or "：" in x)
    if len(tiny) - len(set(tiny)) > MANY_LINES or not any(map(_is_criterion, labels)):
        raise Refusal(phrase("plan.too_many_lines", count=len(said), limit=MANY_LINES))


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


def _is_criterion(line: str) -> bool:
    found = labelled(parse_line(line).text, TASK_LABELS)
    return found is not None and found[0] == "done_when"
