"""Finding the option or the task that a line refers to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.method.limits import MAX_NAME
from core.method.notation.heads import as_id, option_name, split_at_dash, split_commas, split_name
from core.method.notation.lines import NUMERAL, number_of, split_at_colon, unescape
from core.method.notation.words import NOTHING, OPTION_LABEL, SCOPES
from core.method.plan import WHOLE_PLAN
from core.method.text import folded

_OPTION_TAG = re.compile(
    rf"(?:option|plan|alternative|方案|选项|選択肢|候補|案|\#)?\s?(?P<tag>{NUMERAL}|[a-z])案?"
    r"(?:$|\s?[:：.．、)）]\s?|\s[-–—]\s|(?<=\w\w)\s|(?<=\s\w)\s|(?=[(（]))",
    re.IGNORECASE,
)
BECAUSE = r"(?:because|since|bc|b/c|cuz)\s|因为|由于"
_BEFORE_REASON = re.compile(
    rf"[:：]|\s[-–—]\s|(?:[,，]\s?|\s)(?:{BECAUSE})"
    r"|[,，、;；。(（)）]|[.!]\s|[.!]?$"
)
_ASIDE = re.compile(r"[(（][^(（]*+$")
_QUOTES = "*`\"'“”「」"

_STEP = rf"(?:tasks?|steps?|任务|步骤|タスク|ステップ|手順)\s?({NUMERAL})|第({NUMERAL})步"
_NUMBERED = re.compile(rf"{_STEP}|#?({NUMERAL})")
_TASK_BESIDE_CHECK = (
    re.compile(r"[\[(（【](?P<name>[^\])）】]++)[\])）】]\s*+(?P<check>.+)"),
    re.compile(r"(?P<check>.+)[\[(（【](?P<name>[^\[(（【\])）】]++)[\])）】]"),
    re.compile(r"(?P<name>[^→]+?)\s?(?:→|[-=]>|——)\s*+(?P<check>.+)"),
    re.compile(rf"(?P<name>{_STEP})[\s,，、]++(?P<check>.+)", re.IGNORECASE),
)
_DOTTED = re.compile(r"(?:tasks?|steps?|任务|タスク)?(\d++(?:\.\d++)++)")
_RANGE = re.compile(r"\s?(?:[-–~〜]|\.\.|\sto\s|\sthrough\s)\s?")
_BEFORE_IDS = re.compile(r"(?i)^(?:and|steps|tasks)\s")
_BETWEEN_IDS = re.compile(r"\s++(?:(?:and|&)\s++)?|[;；和と/+]")


class OptionIndex:
    """Finds `Option A: Dual write` by that name, by `Option A`, `A` or `Dual write`, or as `1`."""

    def __init__(self, names: Sequence[str], ordinals: Sequence[str | None] = ()) -> None:
        self._names = set(map(folded, names))
        self.spellings: dict[str, str] = {}
        """The ways to name an option within a sentence."""
        tags, titles = [], []
        for position, name in enumerate(names):
            tag = _OPTION_TAG.match(name)
            ordinal = ordinals[position] if ordinals else None
            tags.append((_tag(tag["tag"] if tag else ordinal or str(position + 1)), name))
            title = name[tag.end() :] if tag else OPTION_LABEL.sub("", name)
            short = (title, title.strip("(（)）✅❌ "), _ASIDE.sub("", title), _label_of(title))
            titles += [(folded(each), name) for each in short]
            named = (tag[0].strip(" :：.．、)）-–—"), tag["tag"]) if tag else ()
            self.spellings |= {
                each.strip(): name for each in (name, *short, *named) if each.strip()
            }
        self._tags, self._titles = _unambiguous(tags), _unambiguous(titles)

    def find(self, typed: str) -> str | None:
        name = option_name(typed.strip())
        if folded(name) in self._names:
            return name
        name = name.strip(_QUOTES)
        tag = _OPTION_TAG.fullmatch(name)
        return self._titles.get(folded(name)) or (self._tags.get(_tag(tag["tag"])) if tag else None)

    def split_choice(self, text: str) -> tuple[str, str]:
        """Split `option: reason`. A name that is no option's stays as typed, for the rules."""
        found = self.leading(text)
        if found is None:
            name, reason = split_at_colon(text) or (text, "")
            return option_name(name.strip("*")), unescape(reason)
        name, reason = found
        again = self.leading(reason)  # A (Dual write): …
        if again and folded(again[0]) == folded(name):
            reason = again[1].lstrip(":：,，、。 ")
        elif text[: len(text) - len(reason)].rstrip().endswith(("(", "（")):
            reason = re.sub(r"[)）][.。]?$|[)）](?=[:：,，])", "", reason, count=1)
        return name, unescape(reason)

    def leading(self, text: str) -> tuple[str, str] | None:
        """A name may hold punctuation too, so the longest that fits wins."""
        for gap in reversed(list(_BEFORE_REASON.finditer(text[: 2 * MAX_NAME]))):
            for end in (gap.end(), gap.start()) if gap[0] in ".!。)）" else (gap.start(),):
                if name := self.find(text[:end]):
                    return name, text[gap.end() :].strip()
        return None


@dataclass(frozen=True)
class TaskName:
    id: str
    title: str
    number: str
    step_numbers: tuple[str, ...] = ()


class TaskIndex:
    """Finds a task by its id, or else by a title, a title's label or a number that only it has."""

    def __init__(self, tasks: Sequence[TaskName]) -> None:
        self._order = [task.id for task in tasks]
        self._ids = set(self._order)
        self._steps = _unambiguous((each, task.id) for task in tasks for each in task.step_numbers)
        self._found: dict[str, str | None] = {}
        self._titles = _unambiguous((folded(task.title), task.id) for task in tasks)
        self._parts = _unambiguous(
            (folded(part), task.id) for task in tasks for part in _halves(task.title)
        )
        self._numbers = _unambiguous(
            (_number(_label_of(task.title)) or task.number, task.id) for task in tasks
        )

    def find(self, name: str) -> str | None:
        if name not in self._found:
            self._found[name] = self._find(name)
        return self._found[name]

    def _find(self, name: str) -> str | None:
        key = folded(unescape(name))
        bare = key.strip(_QUOTES + "()")
        if bare in self._ids:
            return bare
        number = _number(bare)
        found = self._titles.get(key) or self._parts.get(bare) or self._numbers.get(number)
        return (
            found or self._steps.get(number) or (as_id(bare) if as_id(bare) in self._ids else None)
        )

    def named(self, text: str) -> list[str]:
        """The tasks of a list in which everything is a task."""
        found = [self._several(each) for each in split_commas(text)]
        return [task for tasks in found for task in tasks] if all(found) else []

    def dependencies(self, text: str) -> list[str]:
        """Read an `after` line. What names no task stays as typed, for the rules to report."""
        if task := self.find(text):
            return [task]
        if NOTHING.meaning(text) == "none":
            return []
        names = dict.fromkeys(split_commas(text))
        found = (task for name in names for task in self._several(name) or [unescape(name)])
        return list(dict.fromkeys(found))

    def split_check(self, text: str, *, is_prose: bool = False) -> tuple[list[str], str]:
        """Split `tasks: check`. A check that names no task is of the whole plan.

        In prose, what stands before a colon need not be a task.
        """
        for name, check in _ways_to_split(text):
            if tasks := self._scope(name):
                return tasks, unescape(check.strip())
        name, check = split_name(text)
        if is_prose and not (name.islower() and " " not in name):
            return [WHOLE_PLAN], unescape(text)
        if not name:
            name, check = split_at_dash(text, only_id=True) or ("", text)
        return [unescape(name) if name.strip('*`"') else WHOLE_PLAN], unescape(check)

    def _scope(self, name: str) -> list[str]:
        if SCOPES.meaning(name):
            return [WHOLE_PLAN]
        # `all` in backticks is the task of that name, if there is one.
        if task := self.find(name) or (SCOPES.meaning(name.strip("`")) and WHOLE_PLAN):
            return [task]
        found = [self._listed(each) for each in split_commas(name)]
        return [task for tasks in found for task in tasks] if all(found) else []

    def _listed(self, name: str) -> list[str]:
        if task := self.find(name) or self.find(_ASIDE.sub("", name)):
            return [task]
        found = [self.find(word) for word in _BETWEEN_IDS.split(_BEFORE_IDS.sub("", name)) if word]
        return [task for task in found if task] if all(found) else []

    def _several(self, name: str) -> list[str]:
        """A dependency may also be a range, such as `T001-T004`."""
        if listed := self._listed(name):
            return listed
        match [self.find(end) for end in _RANGE.split(name, maxsplit=2)]:
            case [str(first), str(last)]:
                return self._order[self._order.index(first) : self._order.index(last) + 1]
        return []


def _ways_to_split(text: str) -> Iterator[tuple[str, str]]:
    yield split_name(text)
    yield split_at_dash(text) or ("", text)
    for pattern in _TASK_BESIDE_CHECK:
        parts = pattern.fullmatch(text)
        if parts and not parts["name"].isdigit():  # "Count the errors (1)" names no task
            yield parts["name"], parts["check"]


def _halves(title: str) -> tuple[str, ...]:
    """Of `Backup: Export everything`, both sides."""
    name, rest = split_name(title)
    return (name.strip("*"), rest) if name else split_at_dash(title) or ()


def _label_of(title: str) -> str:
    return next(iter(_halves(title)), "")


def _number(name: str) -> str:
    numbered = _NUMBERED.fullmatch(folded(name))
    if numbered:
        return str(number_of("".join(numbered.groups(""))))
    return dotted[1] if (dotted := _DOTTED.fullmatch(folded(name))) else ""


def _tag(typed: str) -> str:
    return _number(typed) or folded(typed)


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    index: dict[str, str | None] = {}
    for key, value in pairs:
        if key:
            index[key] = value if index.get(key, value) == value else None
    return index
