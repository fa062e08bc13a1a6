"""A check that names several tasks."""

from collections.abc import Iterable
from itertools import groupby

from core.method.limits import MAX_BYTES
from core.method.plan import WHOLE_PLAN, RawVerification

_ENTRY_BYTES = 100


def merged(entries: Iterable[RawVerification]) -> list[RawVerification]:
    """Make one entry of neighbours that differ only in their task."""
    runs = groupby(entries, lambda each: (each.check, each.expected, each.task == WHOLE_PLAN))
    found: list[RawVerification] = []
    for (_, _, is_of_whole_plan), run in runs:
        same = list(run)
        tasks = ", ".join(each.task for each in same)
        found += same if is_of_whole_plan else [same[0].but(task=tasks)]
    return found


def may_copy(entries: Iterable[RawVerification]) -> bool:
    """Each task gets its own copy of a shared check, unless the copies would outgrow a plan."""
    sizes = (
        (len(each.tasks) - 1) * (len(each.check) + len(each.expected) + _ENTRY_BYTES)
        for each in entries
    )
    return sum(sizes) <= MAX_BYTES
