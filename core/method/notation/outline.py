"""Telling which section each line is in."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from core.method.notation.lines import Line, is_json_member, labelled, parse_line
from core.method.notation.words import (
    ASSESSMENT_LABELS,
    FIELD_HEADINGS,
    HEADINGS,
    KINDS,
    OPTION_LABELS,
    TASK_LABELS,
    VERIFICATION_LABELS,
)
from core.method.problems import FormField

SECTIONS: dict[FormField, tuple[str, ...]] = {
    "goal": ("goal", "non_goals"),
    "constraints": ("constraints",),
    "options": ("options", "choice"),
    "tasks": ("tasks",),
    "verification": ("verification", "assessment"),
}
_FIELD_OF = {section: field for field, sections in SECTIONS.items() for section in sections}
_WITH_SUBHEADINGS = ("options", "tasks", "verification")
_LABELS = (KINDS, OPTION_LABELS, TASK_LABELS, VERIFICATION_LABELS, ASSESSMENT_LABELS)
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_FENCED = re.compile(r"(\s*+)```(?:json|markdown|md|text)?(.*)```", re.DOTALL)


class Role(Enum):
    TITLE = auto()
    HEADING = auto()
    BODY = auto()
    STRAY = auto()


class Row(NamedTuple):
    role: Role
    section: str
    line: Line
    """Of a heading such as `Goal: Move billing`, the text is what follows the colon."""


class _Clarity(IntEnum):
    """How plainly a line is a heading."""

    INLINE = auto()  # Goal: Move billing
    ALONE = auto()  # Goal
    MARKED_INLINE = auto()  # ## Goal: Move billing
    MARKED = auto()  # ## Goal


class _Heading(NamedTuple):
    section: str
    rest: str
    clarity: _Clarity


def of_text(text: str) -> list[Row]:
    return list(_rows(text, "goal", _FIELD_OF, in_form=False))


def of_fields(texts: Mapping[FormField, str]) -> list[Row]:
    return [
        row._replace(line=row.line._replace(field=field))
        for field, text in texts.items()
        for row in _rows(text, field, SECTIONS[field], in_form=True)
    ]


def resembles_plan(text: str) -> bool:
    """Other documents have a Goal or Tasks too, but among many headings of their own."""
    rows = of_text(text)
    ours = len({row.section for row in rows if row.role is Role.HEADING})
    foreign = sum(row.line.level > 0 and row.role in (Role.BODY, Role.STRAY) for row in rows)
    labels = {
        found[0] for row in rows for words in _LABELS if (found := labelled(row.line.text, words))
    }
    if len(labels) >= 3:
        return ours >= min(max(foreign, 1), 5)
    return ours >= 7 or (not foreign and ours >= (2 if labels else 4))


def unfenced(text: str) -> str:
    """Take off the code fence or the quote marks that a plan pasted into chat comes in."""
    if all(line.startswith(">") for line in text.splitlines() if line.strip()):
        text = _QUOTE_MARK.sub("", text)
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


def _rows(
    text: str, field: FormField, expected: Collection[str], *, in_form: bool
) -> Iterator[Row]:
    lines = [parse_line(raw, number, field) for number, raw in enumerate(text.splitlines(), 1)]
    headings = _headings(lines, expected)
    section, level = SECTIONS[field][0], 1
    has_goal_heading = field == "goal" and any(h.section == "goal" for h in headings.values())
    adrift = has_goal_heading  # with a heading of its own, the goal is not what comes first
    may_be_title = field == "goal"
    bare_title = has_goal_heading and not in_form  # in the form, a first line is meant as the goal
    for line in lines:
        if heading := headings.get(line.number):
            section, level, adrift = heading.section, max(line.level, 1), False
            role, line = Role.HEADING, line._replace(text=heading.rest, level=0, box=None)
        elif is_json_member(line.raw):
            role = Role.STRAY
        elif may_be_title and line.text and (line.level or (bare_title and not line.bullet)):
            role = Role.TITLE
        else:
            names_kind = section == "constraints" and KINDS.meaning(line.text.rstrip(":："))
            names_entry = names_kind or (section in _WITH_SUBHEADINGS and line.level > level)
            adrift = adrift or (line.level > 0 and not names_entry)
            role = Role.STRAY if adrift else Role.BODY
        may_be_title = may_be_title and line.is_empty and not heading
        yield Row(role, section, line._replace(field=_FIELD_OF[section]))


def _headings(lines: Sequence[Line], expected: Collection[str]) -> dict[int, _Heading]:
    """Only a section's plainest headings count, so a task may be called `verification`."""
    found = {
        line.number: heading
        for line in lines
        if line.text and (heading := _heading(line)) and (line.level or heading.section in expected)
    }
    plainest: dict[str, _Clarity] = {}
    for heading in found.values():
        plainest[heading.section] = max(
            heading.clarity, plainest.get(heading.section, _Clarity.INLINE)
        )
    headings = {number: h for number, h in found.items() if h.clarity is plainest[h.section]}
    # The label of a field stands above its sections' headings, and does not compete with them.
    for line in lines:
        first = FIELD_HEADINGS.meaning(line.text.rstrip(":：")) or ""
        if first in expected and (line.level or plainest.get(first) is not _Clarity.MARKED):
            headings[line.number] = _Heading(first, "", _Clarity.MARKED)
    return headings


def _heading(line: Line) -> _Heading | None:
    section, rest = labelled(line.text, HEADINGS) or (HEADINGS.meaning(line.text), "")
    if section is None or line.is_task:
        return None
    if line.level:
        return _Heading(section, rest, _Clarity.MARKED_INLINE if rest else _Clarity.MARKED)
    listed = line.bullet and line.ordinal is None
    return _Heading(section, rest, _Clarity.INLINE if rest or listed else _Clarity.ALONE)
