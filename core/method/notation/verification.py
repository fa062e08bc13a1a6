"""Reading the checks and the assessment."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from core.method.notation import words
from core.method.notation.clauses import parted
from core.method.notation.entries import entries
from core.method.notation.lines import Kind, Line, escape, labelled, unescape, without_struck
from core.method.notation.reading import Reading
from core.method.notation.references import TaskIndex
from core.method.notation.task_lists import entry_lines
from core.method.plan import RawVerification
from core.method.shared_checks import may_copy, merged

_BEFORE_RESULT = re.compile(
    r"(?i)\s?(?:→|⇒|[-=]>|-&gt;)\s?(?:expect(?:ed)?\s)?|[,;，；、—–-]\s?(?:expect(?:ed|ing)?\s|预期|期望|应该?)"
    r"|[,;—–-]\s(?=(?:\w++\s){0,3}(?:should|must)\s)|,?\s(?:and\s)(?:verify|confirm|check)\s(?:that\s)?"
    r"|[，；、](?=[^，；、]{0,60}(?:\d|一致|没有|无|通过|成功|こと)[^，；、]{0,60}$)"
)
_ANSWER = re.compile(r"([^:：?？–—=-]{2,24}?)\s?(?:[?？]\**+[:：]?|\s[-–—]|=)\s*+(.+)")
_BEFORE_REMARK = re.compile(r"[,，、;；。(（:：]|\.\s|\s[-–—]\s")
_BUT = re.compile(r"(?i)\b(?:except|apart from|but not|other than)\b|除了|除外|以外|を除")
"""A plan that can be undone only in part has yet to say yes or no."""
_ANSWERS = {"reversible": words.ANSWERS, "confidence": words.CONFIDENCES}


def checks(lines: Sequence[Line], index: TaskIndex, reading: Reading) -> list[dict[str, str]]:
    labels = words.VERIFICATION_LABELS
    found, strays = entries(parted(entry_lines(list(_with_code(lines)), labels), labels), labels)
    reading.notes += strays
    found = [x for x in found if x.values("expect") or x.rest or not _is_blank(x.head.text)]
    read = []
    for position, entry in enumerate(found):
        reading.notes += [entry.head.line, *entry.rest] if entry.rest else []
        expected = reading.single(f"verification[{position}].expected", entry, "expect")
        text = entry.head.text
        if not entry.details:
            text, expected = _split_result(text)
        tasks, check = index.split_check(text, is_prose=not entry.details)
        read.append(
            RawVerification(task=", ".join(dict.fromkeys(tasks)), check=check, expected=expected)
        )
    if not may_copy(read):
        reading.placed("verification", [entry.head for entry in found])
        return [each.model_dump() for each in merged(read)]
    # Each copy points at the lines of the check that it was made from.
    places = [reading.places.pop(f"verification[{i}].expected", None) for i in range(len(read))]
    copies: list[dict[str, str]] = []
    for entry, each, place in zip(found, read, places, strict=True):
        for task in each.tasks:
            reading.place(f"verification[{len(copies)}]", entry.head.line)
            if place:
                reading.places[f"verification[{len(copies)}].expected"] = place
            copies.append({"task": task, "check": each.check, "expected": each.expected})
    return copies


def _is_blank(head: str) -> bool:
    """Whether this is the `all:` that a draft offers to be filled in."""
    return labelled(head, words.SCOPES) == ("all", "")


def _with_code(lines: Sequence[Line]) -> Iterator[Line]:
    """A code block is one text: the rest of the check above it, or a check of its own."""
    above: Line | None = None
    for is_code, run in groupby(lines, lambda line: line.kind is Kind.CODE):
        block = list(run)
        if not is_code:
            above = block[-1]
            yield from block
        elif code := "\n".join(line.text for line in block if line.text):
            label = labelled(above.text, words.VERIFICATION_LABELS) if above else None
            goes_on = above and not (label and label[1]) and not above.level
            indent = above.indent + 1 if above and goes_on else 0
            text = escape(code, also=":：")
            yield block[0]._replace(kind=Kind.TEXT, text=text, markdown=code, indent=indent)


def _split_result(text: str) -> tuple[str, str]:
    """Split `kill the old box → still logged in`."""
    gaps = [gap for gap in _BEFORE_RESULT.finditer(text) if 0 < gap.start() < gap.end() < len(text)]
    if not gaps or text.count("`", 0, gaps[-1].start()) % 2:
        return text, ""
    return text[: gaps[-1].start()].strip(), unescape(text[gaps[-1].end() :].strip())


def as_assessment(line: Line) -> Line | None:
    """Return the line as `label: value`, if it is one of the assessment's two."""
    if line.kind is not Kind.TEXT or line.is_quoted:
        return None
    if labelled(line.text, words.ASSESSMENT_LABELS):
        return line
    parts = _ANSWER.fullmatch(line.text)
    if parts and (label := words.ASSESSMENT_LABELS.meaning(parts[1])):
        return line._replace(text=f"{label}: {parts[2]}")
    return None


def assessment(lines: Sequence[Line], reading: Reading) -> dict[str, object]:
    """Each answer is one word. A line that says more is also kept as a note."""
    tagged, untagged = reading.by_label("", lines, words.ASSESSMENT_LABELS)
    reading.notes += untagged
    given: dict[str, object] = {}
    for label, text in tagged.items():
        allowed = _ANSWERS[label]
        word = _BEFORE_REMARK.split(without_struck(text), maxsplit=1)[0]
        if (meaning := allowed.meaning(word)) and not (meaning == "yes" and _BUT.search(text)):
            given[label] = meaning == "yes" if label == "reversible" else meaning
        if text and not allowed.meaning(text):
            reading.notes += [x for x in lines if text in x.text]
    return given
