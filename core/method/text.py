"""Comparing what people type."""

import re

from core.text.folding import normalized

_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f\xad\u200b-\u200f\u2060\u3164\ufe0f\ufeff]+")
_ID_WORD = re.compile(r"[a-z0-9]+")
_ID_WORDS = 4


def folded(text: str) -> str:
    """Drop case, spacing and character width. Blank text folds to nothing."""
    return _UNSEEN.sub("", normalized(text)).casefold()


def new_id(title: str, number: int, taken: set[str]) -> str:
    """Make a task's id from its title, so that it outlives a reordering, and add it to `taken`."""
    plain = normalized(title, "NFKD").encode("ascii", "ignore").decode().lower()
    mostly_latin = 2 * len(plain) > len(title)
    words = _ID_WORD.findall(plain.replace("'", ""))[:_ID_WORDS] if mostly_latin else []
    return unique_id("-".join(words) or f"task-{number}", number, taken)


def unique_id(task_id: str, number: int, taken: set[str]) -> str:
    while task_id in taken:
        task_id += f"-{number}"
    taken.add(task_id)
    return task_id
