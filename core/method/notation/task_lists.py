"""The shapes of task lists: their checkboxes, and which headings are tasks and which are phases."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.method.notation.entries import tag_of
from core.method.notation.heads import split_task
from core.method.notation.lines import NUMERAL, Kind, Line, has_bold_label, looks_labelled
from core.method.notation.tables import as_lists, is_task_row
from core.method.notation.words import OPTIONAL_LABELS, TASK_LABELS, Words

_BOLD_LEVEL = 7
_MARKS = {
    "x": r":(?:white_check_mark|heavy_check_mark|ballot_box_with_check|done):|[✔✓☒🗹]|\(/\)",
    "": r":(?:white|black)_(?:large_|medium_|small_)?square(?:_button)?:|[⬜◻□🔲🔳▢]",
    "~": r":(?:hourglass(?:_flowing_sand)?|construction|arrows_counterclockwise):|[⏳🚧🔄]",
}
_BOXES = {box: re.compile(rf"(?:{marks})\ufe0f?\s*+") for box, marks in _MARKS.items()}
NUMBERED = re.compile(
    r"\\?\*?\s?\**+\[?(?P<id>[A-Z]{1,4}-?\d{1,4}[a-z]?(?:\.\d{1,3})*+|\d{1,3}(?:\.\d{1,3})++[a-z]?"
    r"|\d{1,3}(?=\\?\.\s))\]?\\?[.:：]?\**+[:：]?\s++(?:[-–—]\s)?"
)
"""`T001`, `2.1` or `2.` before a title, perhaps after the star that marks an optional task."""
_COUNT = rf"[\s#-]?(?:{NUMERAL}|[A-Z]\b)"
_TASK = re.compile(
    rf"\W*+(?:(?i:task|step|任务|步骤|タスク|ステップ|手順){_COUNT}|T-?\d|第(?:{NUMERAL})步)"
)
_PHASE = re.compile(
    rf"\W*+(?:(?i:phase|stage|milestone|sprint|wave|阶段|階段|フェーズ){_COUNT}|第(?:{NUMERAL})阶段)"
)
_WORK = re.compile(
    r"(?i)\b(?:steps|tasks|procedure|changes|migration|cutover|rollout|deployment|upgrade"
    r"|implementation|solution|approach|fix)\W*+$|改动|(?:修改|変更)内容"
    r"|步骤|任务$|手順"
)


def names_task(line: Line) -> bool:
    return _TASK.match(line.text) is not None


def names_work(line: Line) -> bool:
    """Whether this is a heading such as `Phase 2` or `Task 3`."""
    is_heading = line.level or line.is_bold
    return bool(is_heading and (names_task(line) or _PHASE.match(line.text)))


def heads_procedure(head: Line, below: Sequence[Line]) -> bool:
    """Whether a heading such as "Proposed changes" has numbered items or subheadings under it."""
    first = next((line for line in below if line.level or line.is_listed), None)
    is_numbered = first and first.ordinal and not 0 < first.level <= head.level
    return bool(is_numbered and _WORK.search(head.text[:200]))


def is_task_item(line: Line) -> bool:
    return line.is_task or names_work(line)


def is_numbered_box(line: Line) -> bool:
    return line.is_task and NUMBERED.match(line.text) is not None


def task_lines(lines: Sequence[Line]) -> Iterator[Line]:
    """Leave a level only on the headings that are tasks, and mark the others as groups."""
    parts = _by_heading([_with_box(line) for line in lines], TASK_LABELS)
    has_numbered_boxes = any(map(is_numbered_box, lines))
    within = 0
    for (head, body), (below, _) in pairwise([*parts, (None, [])]):
        if head and within and head.level > within and not _is_described(head, body):
            yield from (head._replace(level=0), *body)
            continue
        is_parent = bool(head and below and head.level < below.level < _BOLD_LEVEL)
        within = head.level if head and _is_task(head, body, is_parent, has_numbered_boxes) else 0
        if head:
            yield head if within else head._replace(kind=Kind.GROUP)
        if within:
            yield from body
        elif has_numbered_boxes and not any(x.box is not None or _is_telling(x) for x in body):
            yield from (line._replace(kind=Kind.GROUP) for line in body)
        else:
            yield from as_lists(body, TASK_LABELS)


def entry_lines(lines: Sequence[Line], labels: Words) -> Iterator[Line]:
    """Among options or checks, a heading above a list of entries or a table is no entry itself."""
    within = 0
    for head, body in _by_heading(lines, labels):
        first = next((line for line in body if line.is_listed or tag_of(line, labels)), None)
        is_described = any(tag_of(line, labels) for line in body)
        is_entry = bool(first and tag_of(first, labels))
        if head and within and head.level > within and not is_described:
            yield from (line._replace(kind=Kind.ASIDE, level=0) for line in (head, *body))
            continue
        if "pros" in labels and not is_described:
            is_entry = bool(head and head.level < _BOLD_LEVEL) and not any(x.cells for x in body)
        within = head.level if head and is_entry else 0
        if head:
            yield head if is_entry else head._replace(kind=Kind.GROUP)
        yield from body if head and is_entry else as_lists(body, labels)


def _by_heading(lines: Sequence[Line], labels: Words) -> list[tuple[Line | None, list[Line]]]:
    parts: list[tuple[Line | None, list[Line]]] = [(None, [])]
    for line in lines:
        is_bold = line.kind is Kind.TEXT and line.is_bold and not (line.bullet or line.indent)
        tag = tag_of(line, labels) if line.level or is_bold else None
        is_label = tag and not (tag[1] and line.level and tag[0] in OPTIONAL_LABELS)
        if (line.level or is_bold) and not is_label:
            parts.append((line._replace(level=line.level or _BOLD_LEVEL), []))
        else:
            parts[-1][1].append(line._replace(level=0))
    return parts


def _is_task(head: Line, body: Sequence[Line], is_parent: bool, has_numbered_boxes: bool) -> bool:
    if head.box is not None and not is_parent:
        return True
    if any(map(is_numbered_box, body)) and not _is_described(head, body):
        return False
    if names_task(head) or _is_described(head, body):
        return True
    criteria = [x for x in body if (tag_of(x, TASK_LABELS) or ("",))[0] == "done_when"]
    if len(criteria) == 1 and criteria[0].text.startswith("**") and not criteria[0].is_listed:
        return not is_parent
    if is_parent or has_numbered_boxes or any(x.box is not None or is_task_row(x) for x in body):
        return False
    if any(map(_is_telling, body)):
        return False
    if head.ordinal or NUMBERED.match(head.text):
        return True
    return bool(body) and not any(line.is_listed for line in body)


def _is_described(head: Line, body: Sequence[Line]) -> bool:
    """Whether the first `fails if` or `done when` is the heading's, and not that of an item."""
    is_phase = _PHASE.match(head.text)
    for line in body:
        if _is_telling(line):
            return True
        if tag_of(line, TASK_LABELS) or has_bold_label(line.text) or line.indent:
            continue
        if (
            is_phase
            or line.box is not None
            or (split_task(line.text)[0] and line.text[0].islower())
        ):
            return False
        if line.bullet and not looks_labelled(line.text):
            return False
    return False


def _is_telling(line: Line) -> bool:
    tag = tag_of(line, TASK_LABELS)
    return tag is not None and tag[0] in ("fails_if", "done_when")


def _with_box(line: Line) -> Line:
    """Chat has no checkboxes, so people use emoji."""
    if line.box is None and line.kind is Kind.TEXT:
        for box, mark in _BOXES.items():
            if found := mark.match(line.text):
                return line._replace(box=box, text=line.text[found.end() :])
    return line._replace(text=line.text.removeprefix("\ufe0f").lstrip()) if line.box else line
