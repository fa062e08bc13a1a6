"""Reading tasks from the lines of their section."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from core.method.limits import MAX_TASKS, limit_tasks
from core.method.notation import heads, prose, words
from core.method.notation.clauses import BARE_LABEL, parted
from core.method.notation.entries import Detail, Entry, Value, entries, tag_of
from core.method.notation.lines import (
    Kind,
    Line,
    labelled,
    split_at_colon,
    struck_out,
    unescape,
    without_struck,
)
from core.method.notation.reading import Reading
from core.method.notation.references import TaskIndex, TaskName
from core.method.notation.task_heads import TaskHead, task_heads
from core.method.notation.task_lists import NUMBERED, names_task, task_lines

Json = dict[str, Any]

_STATUS_OF_BOX: dict[str | None, str] = {
    **{box.strip(): status for status, box in words.BOXES.items()},
    **dict.fromkeys("X✓✔☑✅", "completed"),
    **dict.fromkeys("/>", "in_progress"),
}
_KIRO_REQUIREMENTS = re.compile(r"[_*](?:Requirements?|需求|要件)[:：] ?\w")
_KIRO_BOXES: dict[str | None, str] = {"-": "~", "~": ""}
"""In Kiro's lists, `[-]` is in progress and `[~]` is queued."""
_WHY_LOW = re.compile(
    r"(?i)\W*+(?:very\s)?(?:low|minimal|negligible|[较很]?低)\**(?:\s?[(（,，]|\s[-–—]\s)"
)
_MAY_FAIL = re.compile(r"(?i)\b(?:if|may|might|could|can|but)\b|可能|如果|但|かも|恐れ|場合")
_NO_COLON = re.compile(
    r"(?i)(?:^|(?<=[,;(.—–-] )|(?<=\())(done when|fails if|owner|due)\s(?![:：])"
)
_WAITS = r"(?:depends? (?:up)?on|blocked by|requires|after|依赖于?)"
_WAITS_IN_TITLE = re.compile(
    rf"(?i)[(（\[,，;—–-]\s?{_WAITS}\s?([^()（）\[\]]{{1,200}})(?:[)）\]]|$)"
)
_RELATION = re.compile(
    rf"(?i)\s?(?:(?P<waits>{_WAITS})|blocks?|(?:must (?:be )?\w++ )?before|→|-->|->)\s?"
)
_AROUND_IDS = re.compile(r"[*`]|\s[(（].*|\s[-–—]\s.*|[.。:：]\s*+$")
_PROPERTY = re.compile(r"[*_]*+(?:[A-Za-z\d ]{1,20}[*_]*+:[\s*]|\w{1,4}[*_]*+[:：])")
_TICK = re.compile(r"(?:[✅✔]\ufe0f?|:white_check_mark:)$")
_OPTIONAL_MARK = re.compile(r"^\\?\*\s(?=\d)")
_LONGEST_RELATION = 300
_MOST_RELATIONS = 2 * MAX_TASKS


def read(lines: Sequence[Line], reading: Reading) -> tuple[list[Json], TaskIndex]:
    lines = [x._replace(kind=Kind.TEXT) if x.kind is Kind.TODO else x for x in lines]
    if any(_KIRO_REQUIREMENTS.match(line.text) for line in lines):
        lines = [x._replace(box=_KIRO_BOXES.get(x.box, x.box)) for x in lines]
    listed = _with_colons(list(task_lines(lines)))
    apart = [each for line in parted(listed, words.TASK_LABELS) for each in _bare_labels(line)]
    found, strays = entries(apart, words.TASK_LABELS)
    if any(entry.is_whole for entry in found):  # nobody will describe a task that is struck out
        strays += [line for entry in found if _is_given_up(entry) for line in entry.lines]
        found = [entry for entry in found if not _is_given_up(entry)]
    limit_tasks(len(found))
    reading.notes += strays
    reading.placed("tasks", [entry.head for entry in found])
    named = task_heads(found)
    index = TaskIndex(
        [
            TaskName(head.id, head.title, head.number, _step_numbers(entry))
            for head, entry in zip(named, found, strict=True)
        ]
    )
    tasks = [
        _task(f"tasks[{position}]", entry, head, index, reading)
        for position, (head, entry) in enumerate(zip(named, found, strict=True))
    ]
    if any(head.is_foreign for head in named):
        _add_stated_order(tasks, reading.notes, index)
    return tasks, index


def _is_given_up(entry: Entry) -> bool:
    return not entry.is_whole and struck_out(entry.head.text) is not None


def _with_colons(lines: list[Line]) -> list[Line]:
    """In a hurry, people write `done when the counts match`."""
    labels = (labelled(x.text, words.TASK_LABELS) for x in parted(lines, words.TASK_LABELS))
    if any(label and label[0] == "done_when" for label in labels):
        return lines
    if not any("done when" in line.text.lower() for line in lines):
        return lines
    return [
        x._replace(text=_NO_COLON.sub(r"\1: ", x.text)) if x.kind is Kind.TEXT else x for x in lines
    ]


def _bare_labels(line: Line) -> list[Line]:
    tag = tag_of(line, words.TASK_LABELS)
    if not tag or tag[0] not in ("owner", "due"):
        return [line]
    return [line._replace(text=x) for x in BARE_LABEL.sub(r"\n\1: ", line.text).split("\n")]


def _task(path: str, entry: Entry, head: TaskHead, index: TaskIndex, reading: Reading) -> Json:
    # A label that the plan has no use for stays in the details, as it was typed.
    has_criterion = "done_when" in entry.labels
    unused = [x for x in entry.details if _is_rating(x) or (x.label == "proof" and has_criterion)]
    for detail in unused:
        detail.label = ""
    if has_criterion:
        done_when = reading.single(f"{path}.doneWhen", entry, "done_when")
    else:
        done_when = reading.joined(f"{path}.doneWhen", entry.values("proof"))
    typed = reading.single(f"{path}.status", entry, "status")
    box = entry.head.line.box or ("x" if head.is_foreign and _TICK.search(head.title) else None)
    boxed = "skipped" if head.is_struck else _STATUS_OF_BOX.get(box, "pending")
    status = words.STATUSES.meaning(typed) or typed or boxed
    steps, rest = _steps(entry, is_done=status == "completed")
    rest += (line for x in unused for line in (x.line, *(value.line for value in x.values)))
    rest += map(prose.as_prose, entry.values("details"))
    rest += (x.line for x in entry.values("status") if words.HELD_UP.meaning(x.text))
    details = prose.text_of(sorted(rest, key=lambda line: line.number))
    failures = reading.placed(f"{path}.assumeReasons", entry.values("fails_if"))
    artifacts = _pieces(entry.values("artifacts"), heads.split_artifacts)
    after = _pieces(entry.values("after"), index.dependencies)
    depends_on = reading.placed(f"{path}.dependsOn", after)
    if head.is_foreign:  # a step may wait for another step of its own task
        stated = (x for text in _WAITS_IN_TITLE.findall(head.title) for x in index.named(text))
        depends_on = [each for each in dict.fromkeys((*depends_on, *stated)) if each != head.id]
    return {
        "id": head.id,
        "title": head.title,
        "status": status,
        "dependsOn": depends_on,
        "assumeReasons": list(map(unescape, failures)),
        "doneWhen": done_when,
        "artifacts": reading.placed(f"{path}.artifacts", artifacts),
        "owner": _short(f"{path}.owner", entry, "owner", reading) or head.owner,
        "due": _short(f"{path}.due", entry, "due", reading) or head.due,
        "details": "\n".join(filter(None, (head.overflow, details))),
        "steps": steps,
    }


def _pieces(values: Sequence[Value], split: Callable[[str], list[str]]) -> list[Value]:
    return [Value(value.line, [piece]) for value in values for piece in split(value.text)]


def _short(path: str, entry: Entry, label: str, reading: Reading) -> str:
    values = entry.values(label)
    for value in values[:1]:
        reading.place(path, value.line)
    texts = (re.sub(r"(?<![\w.])@(?=\w)", "", without_struck(value.text)) for value in values)
    return unescape(", ".join(filter(None, texts)))


def _is_rating(detail: Detail) -> bool:
    """`Risk: low` says how likely a failure is, and not what it would be."""
    if detail.label != "fails_if" or len(detail.values) != 1:
        return False
    label, _ = split_at_colon(detail.line.text) or (detail.line.text, "")
    text = detail.values[0].text
    reassures = _WHY_LOW.match(text) and not _MAY_FAIL.search(text)  # low (it only reads)
    return bool(reassures or words.is_rating(text)) and not words.TASK_LABELS.is_written(label)


def _steps(entry: Entry, *, is_done: bool) -> tuple[list[Json], list[Line]]:
    """Sort what stands beneath a task into steps and details. A ticked criterion is a step too."""
    steps = [
        value
        for detail in entry.details
        for value in detail.values
        if value.text and (detail.label == "steps" or value.line.box is not None)
    ]
    rest: list[Line] = []
    step: Value | None = None
    has_boxes = any(line.box is not None for line in entry.rest)
    for line in entry.rest:
        is_beneath = step is not None and line.indent > step.line.indent
        if line.box is not None or (not is_beneath and _is_step(line, has_boxes)):
            steps.append(step := Value(line, [line.text]))
        elif step and is_beneath and _wraps(line, step):
            step.pieces.append(line.text)
        else:
            rest += [step.line, line] if step and is_beneath else [line]
    steps.sort(key=lambda each: each.line.number)
    return [_step(each, is_done) for each in steps], rest


def _step(step: Value, is_task_done: bool) -> Json:
    box = step.line.box
    done = is_task_done if box is None else _STATUS_OF_BOX.get(box) == "completed"
    return {"title": unescape(_OPTIONAL_MARK.sub("", step.text)), "done": done}


def _wraps(line: Line, step: Value) -> bool:
    is_next = step.line.number + len(step.pieces) == line.number
    return is_next and line.kind is Kind.TEXT and not line.bullet


def _is_step(line: Line, has_boxes: bool) -> bool:
    if line.kind is not Kind.TEXT:
        return False
    if line.ordinal or names_task(line) or NUMBERED.match(line.text):
        return True
    return bool(line.bullet) and not has_boxes and not _PROPERTY.match(line.text)


def _step_numbers(entry: Entry) -> tuple[str, ...]:
    return tuple(found["id"] for line in entry.rest if (found := NUMBERED.match(line.text)))


def _add_stated_order(tasks: Sequence[Json], notes: Iterable[Line], index: TaskIndex) -> None:
    """Take up notes such as `T004 depends on T002` and `T001 → T002`."""
    waits_for = {task["id"]: dict.fromkeys(task["dependsOn"]) for task in tasks}
    relations = (each for line in notes for each in _relations(line.text, index))
    for earlier, later in islice(filter(all, relations), _MOST_RELATIONS):
        awaited = dict.fromkeys(earlier)
        for task_id in set(later):
            waits_for[task_id] |= awaited
    for task in tasks:
        task["dependsOn"] = [each for each in waits_for[task["id"]] if each != task["id"]]


def _relations(text: str, index: TaskIndex) -> Iterator[tuple[list[str], list[str]]]:
    parts = _RELATION.split(text) if len(text) <= _LONGEST_RELATION else []
    sides = [_ids(side, index) for side in parts[::2]] if len(parts) > 1 else []
    for left, waits, right in zip(sides, parts[1::2], sides[1:], strict=False):
        yield (right, left) if waits else (left, right)


def _ids(text: str, index: TaskIndex) -> list[str]:
    """A bare number in prose could be anything."""
    text = _AROUND_IDS.sub("", text).strip()
    return [] if text.isdecimal() else index.named(text)
