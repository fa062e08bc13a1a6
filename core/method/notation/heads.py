"""The first line of an entry: a constraint, an option, the choice, a task or a check."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.method.limits import MAX_NAME
from core.method.notation.lines import labelled, split_at_colon, unescape, without_bold
from core.method.notation.words import KINDS, NOTHING, SCOPES
from core.method.plan import WHOLE_PLAN
from core.method.text import folded

_BEFORE_REASON = re.compile(r"[:：]|\s[-–—]\s|[,，\s]\s?(?:because\s|因为)|$")
_ID_LIKE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*+")
_NOT_A_NAME = re.compile(r"[^:：]*+(?::[/\\]|(?<=\d):\d)|[^:：`]*+`[^:：`]*+[:：]")
_NUMBERED = re.compile(r"(?:#|task|任务|タスク)?(\d{1,3})")
_BETWEEN_IDS = re.compile(r"\s++(?:(?:and|&)\s++)?|[;；和と]")
_KIND_BESIDE_TEXT = (
    re.compile(r"[\[(（【](?P<kind>[^\])）】]{1,12})[\])）】]\s*+(?P<text>.*)"),
    re.compile(r"(?P<kind>\w{1,12})\s[-–—]\s++(?P<text>.*)"),
    re.compile(r"(?P<text>.*)[\[(（【](?P<kind>[^\])）】]{1,12})[\])）】]"),
)
COMMAS = ",，、"


def split_constraint(text: str) -> tuple[str, str]:
    """Split `hard: text`, `[hard] text` or `text (hard)`. The kind is empty where none is given."""
    if found := labelled(text, KINDS):
        return found[0], unescape(found[1])
    for pattern in _KIND_BESIDE_TEXT:
        parts = pattern.fullmatch(text)
        if parts and (kind := KINDS.meaning(parts["kind"])):
            return kind, unescape(parts["text"].strip())
    return "", unescape(text)


def option_name(text: str) -> str:
    return unescape(without_bold(without_bold(text).rstrip(":：").rstrip()).rstrip(":："))


def split_choice(text: str, options: Collection[str]) -> tuple[str, str]:
    """Split `option: reason`. Either may hold a colon, so the longest of the folded names wins."""
    for gap in reversed(list(_BEFORE_REASON.finditer(text[: 2 * MAX_NAME]))):
        name = option_name(text[: gap.start()].strip())
        if folded(name) in options:
            return name, unescape(text[gap.end() :].strip())
    name, reason = split_at_colon(text) or (text, "")
    return option_name(name.strip("*")), unescape(reason)


def split_task(text: str) -> tuple[str, str]:
    """Split `id: title`. The id is empty where the line is all title."""
    text = without_bold(text)
    name, title = _split_name(text)
    name = name.strip("*`")
    if _ID_LIKE.fullmatch(name):
        return name.lower(), unescape(title)
    return "", unescape(text)


def split_artifacts(text: str) -> list[str]:
    return [] if NOTHING.meaning(text) else list(map(unescape, _split_commas(text)))


def _split_commas(text: str) -> list[str]:
    return [item for piece in re.split(f"[{COMMAS}]", text) if (item := piece.strip())]


def _split_name(text: str) -> tuple[str, str]:
    """The colon of a link, a path, a time or a command does not end a name."""
    return (None if _NOT_A_NAME.match(text) else split_at_colon(text)) or ("", text)


@dataclass(frozen=True)
class TaskName:
    id: str
    title: str
    number: str


class TaskIndex:
    """Finds a task by its id, or else by a title or a number that only it has."""

    def __init__(self, tasks: Sequence[TaskName]) -> None:
        self._ids = {task.id for task in tasks}
        self._titles = _unambiguous([(folded(task.title), task.id) for task in tasks])
        self._numbers = _unambiguous([(task.number, task.id) for task in tasks])

    def find(self, name: str) -> str | None:
        key = folded(unescape(name))
        if key.strip("*`") in self._ids:
            return key.strip("*`")
        number = _NUMBERED.fullmatch(key)
        return self._titles.get(key) or (self._numbers.get(number[1]) if number else None)

    def dependencies(self, text: str) -> list[str]:
        """Read an `after` line. What names no task stays as typed, for the rules to report."""
        if task := self.find(text):
            return [task]
        if NOTHING.meaning(text):
            return []
        return [task for name in _split_commas(text) for task in self._one_or_several(name)]

    def split_check(self, text: str) -> tuple[str, str]:
        """Split `task: check`. A check that names no task is of the whole plan."""
        name, check = _split_name(text)
        # `all` in backticks is the task of that name, if there is one.
        if SCOPES.meaning(name) or not name.strip('*`"'):
            return WHOLE_PLAN, unescape(check)
        whole = WHOLE_PLAN if SCOPES.meaning(name.strip("`")) else None
        return self.find(name) or whole or unescape(name), unescape(check)

    def _one_or_several(self, name: str) -> list[str]:
        if task := self.find(name):
            return [task]
        found = [self.find(word) for word in _BETWEEN_IDS.split(name) if word]
        return [task for task in found if task] if found and all(found) else [unescape(name)]


def _unambiguous(pairs: Sequence[tuple[str, str]]) -> dict[str, str | None]:
    index: dict[str, str | None] = {}
    for key, task_id in pairs:
        index[key] = None if key in index else task_id
    return index
