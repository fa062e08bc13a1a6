"""How large a plan may be."""

from core.locales import Refusal, phrase

MAX_BYTES = 256_000
MAX_TASKS = 200
MAX_DEPTH = 20
MAX_NAME = 400
MAX_PROSE = 4000
MANY_LINES = 5000
"""Only a text that looks like a whole plan may have more, since each line takes time to read."""
MAX_PROBLEMS = 2000
"""More than the longest plan has with every field blank. Beyond it, listing only costs time."""


def limit_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(phrase("plan.too_large", limit=MAX_BYTES // 1000))


def limit_size(*texts: str) -> None:
    limit_bytes(sum(len(text.encode(errors="replace")) for text in texts))


def limit_tasks(count: int) -> None:
    if count > MAX_TASKS:
        raise Refusal(phrase("plan.too_many_tasks", count=count, limit=MAX_TASKS))
