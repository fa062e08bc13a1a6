"""Telling which section each line is in."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from core.method.notation import blocks, task_lists, words
from core.method.notation.entries import tag_of
from core.method.notation.headings import Heading, candidates
from core.method.notation.lines import Kind, Line, is_json_member, split_at_colon
from core.method.notation.tables import is_task_row
from core.method.problems import FormField
from core.method.text import folded

SECTIONS: dict[FormField, tuple[str, ...]] = {
    "goal": ("goal", "non_goals"),
    "constraints": ("constraints",),
    "options": ("options", "choice"),
    "tasks": ("tasks",),
    "verification": ("verification", "assessment"),
}
"""The sections that every plan has. An optional one may stand in any field."""
_FIELD_OF = {section: field for field, sections in SECTIONS.items() for section in sections}
_OPTIONAL = tuple(section for section in words.OTHER_HEADINGS if section not in _FIELD_OF)
_LABELS = {
    "options": words.OPTION_LABELS,
    "tasks": words.TASK_LABELS,
    "verification": words.VERIFICATION_LABELS,
}
_WITH_SUBHEADINGS = (*_LABELS, "background", "rollback", "risks", "open_questions", "notes")
_NEVER_A_SENTENCE = ("goal", "non_goals", "choice", "rollback")
_OUT_OF_FLOW = (Kind.TODO, Kind.OVERVIEW, Kind.ASIDE)
_TO_DOS = re.compile(r"(?i)to-?dos")
_PLAIN_LISTS = ("goal", "non_goals", "constraints", "risks", "open_questions")
_FEW_WORDS = re.compile(r"[^a-z][^:：.。,，?？(（]{1,40}[:：]?")
_FULL_LINE = 70  # bytes, which measure the width of Chinese too
_DEEPEST = 6
_INTRODUCTION = 10  # lines between a heading and its list
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_FENCED = re.compile(r"(\s*+)```(?:json|markdown|md|text)?(.*)```", re.DOTALL)


class Role(Enum):
    TITLE = auto()
    HEADING = auto()
    BODY = auto()
    LEFTOVER = auto()
    """What a plan in JSON had no place for."""


class Row(NamedTuple):
    role: Role
    section: str
    """The section "aside" holds what is under a heading that is none of ours."""
    line: Line
    """Of a heading such as `Goal: Move billing`, the text is what follows the colon."""


def of_text(text: str) -> list[Row]:
    return list(_Outline(text, "goal", is_file=True).rows())


def of_fields(texts: Mapping[FormField, str]) -> list[Row]:
    return [
        row._replace(line=row.line._replace(field=field))
        for field, text in texts.items()
        for row in _Outline(text, field, is_file=False).rows()
    ]


def unfenced(text: str) -> str:
    """Take off the code fence or the quote marks that a plan pasted into chat comes in."""
    if all(line.startswith(">") for line in text.splitlines() if line.strip()):
        text = _QUOTE_MARK.sub("", text)
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


class _Outline:
    """Walks down the lines, and keeps track of the section and of what it has held so far."""

    def __init__(self, text: str, field: FormField, *, is_file: bool) -> None:
        lines = blocks.lines_of(text, field, is_file=is_file)
        self._all, self._field, self._is_file = lines, field, is_file
        self._lines = [x for x in lines if not x.is_empty and x.kind not in _OUT_OF_FLOW]
        expected = (*(_FIELD_OF if is_file else SECTIONS[field]), *_OPTIONAL)
        self._headings = candidates(self._lines, expected)
        self._labels = [(tag_of(line, words.TASK_LABELS) or ("",))[0] for line in self._lines]
        self._later = self._what_follows()
        named = {heading.section for heading in self._headings.values()}
        self._has_goal = field == "goal" and "goal" in named
        has_todos = any(line.kind is Kind.TODO for line in lines)
        self._tasks_start = len(lines) if has_todos else self._closing_to_dos()
        self._has_checks = any(tag_of(x, words.VERIFICATION_LABELS) for x in self._lines)
        self._has_criteria = "done_when" in self._labels
        # Tasks are looked for elsewhere only if the plan has none that are plainly its tasks.
        self._seeks_tasks = is_file and not ("tasks" in named and self._has_criteria)
        self._has_task_list = "tasks" in named or any(map(task_lists.is_task_item, self._lines))
        self._open("aside" if self._has_goal else SECTIONS[field][0], None)

    def rows(self) -> Iterator[Row]:
        index = 0
        for line in self._all:
            if line.kind in (Kind.TODO, Kind.OVERVIEW):
                section = "tasks" if line.kind is Kind.TODO else "summary"
                yield Row(Role.BODY, section, line._replace(field="tasks"))
                continue
            role, placed = Role.BODY, line
            if line.kind is not Kind.ASIDE and not line.is_empty:
                role, placed = self._take(index, line)
                index += 1
            is_superseded = self._section == "tasks" and index <= self._tasks_start
            if line.kind is Kind.ASIDE or is_superseded:
                yield Row(role, "aside", placed._replace(field=self._field))
            else:
                yield Row(role, self._section, placed._replace(field=self._field))

    def _open(self, section: str, head: Line | None, level: int = 1) -> None:
        self._section, self._head, self._level = section, head, level
        self._field = _FIELD_OF.get(section, self._field)
        self._is_blank = True
        self._sublevel = 0
        self._words: set[str] = set()  # the labels of the section's tasks, as they were spelt
        self._given: set[str] = set()  # the labels of its latest task

    def _take(self, index: int, line: Line) -> tuple[Role, Line]:
        heading = self._headings.get(index)
        if index == 0 and self._is_title(line, heading):
            return Role.TITLE, line
        if heading and self._is_heading(index, line, heading):
            section = heading.section
            if section == "summary" and self._has_goal:
                section = "background"
            self._open(section, line, max(line.level, 1 if heading.is_ours or index else 2))
            self._is_blank = not heading.rest
            return Role.HEADING, line._replace(text=heading.rest, level=0, box=None)
        if line.kind is Kind.TEXT and is_json_member(line.raw):
            return Role.LEFTOVER, line
        if self._ends_section(index, line):
            follows_tasks = self._section == "tasks" and task_lists.names_work(line)
            self._open("tasks" if follows_tasks else "aside", line, line.level or _DEEPEST)
        if self._starts_tasks(index, line):
            self._open("tasks", line, line.level or _DEEPEST)
        self._remember(index, line)
        return Role.BODY, line

    def _remember(self, index: int, line: Line) -> None:
        self._is_blank = False
        is_work = task_lists.names_work(line)
        if line.level and (line.level > self._level or is_work):
            self._sublevel = min(line.level, self._sublevel or _DEEPEST)
        if label := self._labels[index]:
            self._words.add(_word(line))
            self._given.add(label)
        else:
            self._given.clear()

    def _is_title(self, line: Line, heading: Heading | None) -> bool:
        if self._field != "goal" or line.kind is not Kind.TEXT or not line.text:
            return False
        if heading:  # "# Tasks: Billing" and "# Implementation plan"
            is_above_list = any(each.is_listed for each in self._lines[1:2])
            may_be = heading.section == "tasks" and (heading.rest or not heading.is_ours)
            return bool(may_be) and line.level == 1 and (bool(heading.rest) or not is_above_list)
        if line.level:
            return line.level == 1 or not (self._seeks_tasks and task_lists.names_work(line))
        # In the form, a first line is meant as the goal.
        return self._has_goal and self._is_file and not line.is_listed

    def _is_heading(self, index: int, line: Line, heading: Heading) -> bool:
        if index and index == self._tasks_start:
            return True
        if self._section == "tasks" and self._belongs_to_task(index, line, heading):
            return False
        if heading.is_ours:
            return True
        if self._heads_entry(index):
            return False
        if line.level:
            is_within = 1 < self._level < line.level
            if heading.section in ("aside", "notes", "summary", "tasks", "background"):
                return not (is_within and self._section in _WITH_SUBHEADINGS)
            return not (is_within and self._section in (*_LABELS, heading.section))
        if heading.section == "scope" and self._section in ("non_goals", "scope"):
            return True
        if heading.section == "non_goals" and self._section == "scope":
            return True
        if self._is_non_goal(line, heading):
            return False
        if self._is_blank and (self._head or not (self._has_goal or self._is_file)):
            return False
        below = self._headings.get(index + 1)
        if below and below.is_ours and not (heading.rest or line.is_bold):
            return False
        if self._section == "choice" and tag_of(line, words.CHOICE_LABELS):
            return False
        if self._head and self._head.level and heading.rest:
            # Under a proper heading, `Why: …` is a sentence of that section.
            return not line.bullet and heading.section in _NEVER_A_SENTENCE
        if self._head and line.indent > self._head.indent:
            return False
        return not line.bullet or self._is_styled(line)

    def _is_non_goal(self, line: Line, heading: Heading) -> bool:
        """In the notation, a list of non-goals needs no bullets, and one may start with `Risk:`."""
        is_notation = not self._is_file or self._has_criteria
        is_optional = heading.section in _OPTIONAL and bool(heading.rest)
        return self._section == "non_goals" and is_notation and is_optional

    def _is_styled(self, line: Line) -> bool:
        """Whether the line looks like the heading of the section that it would end."""
        head = self._head
        if head is None:
            return True
        if head.ordinal and line.ordinal and head.ordinal.isdecimal() and line.ordinal.isdecimal():
            return int(line.ordinal) == int(head.ordinal) + 1
        return (line.level, line.bullet, line.is_bold) == (head.level, head.bullet, head.is_bold)

    def _heads_entry(self, index: int) -> bool:
        """Whether the labels of one of this section's entries come next."""
        labels, below = _LABELS.get(self._section), self._lines[index + 1 : index + 2]
        tag = tag_of(below[0], labels) if labels and below else None
        return tag is not None and tag[0] not in ("details", "steps", "proof")

    def _belongs_to_task(self, index: int, line: Line, heading: Heading) -> bool:
        """Whether `Risks:` or `Verification:` is about one task or phase, and not the whole."""
        if line.level:
            return 0 < self._sublevel < line.level
        below = self._lines[index + 1 : index + 2]
        if any(tag_of(each, words.VERIFICATION_LABELS) for each in below) and not self._sublevel:
            return False
        label, word = self._labels[index], _word(line)
        next_level, labels_follow = self._later[index]
        if self._sublevel and (next_level >= self._sublevel or word in self._words):
            self._words.add(word)
            return True
        if not label or self._is_blank:
            return bool(heading.rest) and labels_follow and not heading.is_ours
        if labels_follow or (self._head and line.indent > self._head.indent):
            return True
        if line.bullet and not self._is_styled(line):
            return True
        if ("done_when" if label == "proof" else label) in self._given:
            return label == "fails_if" and bool(heading.rest) and word in self._words
        return word in self._words or bool(heading.rest and self._given)

    def _what_follows(self) -> list[tuple[int, bool]]:
        """For each line, the level of the next `#` heading, and whether tasks go on below it.

        They do if a `done when`, or the line's own label, comes before the next plain heading.
        """
        found = []
        level, has_criterion, labels = 0, False, set[str]()
        for index, line in reversed(list(enumerate(self._lines))):
            found.append((level, has_criterion or (bool(labels) and _word(line) in labels)))
            heading, label = self._headings.get(index), self._labels[index]
            stands_alone = heading and not heading.rest and label != "fails_if"
            if line.level or stands_alone or (heading and heading.is_ours and not label):
                level, has_criterion, labels = line.level or level, False, set()
            if label and not line.level:
                has_criterion |= label == "done_when" and not stands_alone
                labels.add(_word(line))
        return found[::-1]

    def _closing_to_dos(self) -> int:
        """Cursor ends with a list of to-dos, of which all that went before is the background."""
        first = next((index for index, line in enumerate(self._lines) if line.is_task), 0)
        is_list = first and _TO_DOS.fullmatch(self._lines[first - 1].text)
        return first - 1 if is_list and "done_when" not in self._labels else 0

    def _ends_section(self, index: int, line: Line) -> bool:
        """Whether the line is a heading that is none of ours."""
        if self._section == "constraints" and words.KINDS.meaning(line.text.rstrip(":：")):
            return False
        if line.level:
            is_within = line.level > self._level and self._section in _WITH_SUBHEADINGS
            return not is_within and not (self._sublevel and line.level > self._sublevel)
        if self._is_bare_heading(index, line):
            return True
        if not line.is_bold or line.bullet or self._is_blank or self._sublevel:
            return False
        if self._section in _LABELS:
            is_ours = tag_of(line, _LABELS[self._section]) or task_lists.names_work(line)
            return self._is_styled(line) and not (is_ours or self._heads_entry(index))
        is_above_list = any(each.is_listed for each in self._lines[index + 1 : index + 2])
        return self._is_styled(line) or (is_above_list and self._section in ("goal", "non_goals"))

    def _is_bare_heading(self, index: int, line: Line) -> bool:
        """Where headings have no marks, a few words between two lists are one."""
        if self._section not in _PLAIN_LISTS or self._head is None or self._head.level:
            return False
        around = (*self._lines[index - 1 : index], *self._lines[index + 1 : index + 2])
        is_between = not self._is_blank and [each.is_listed for each in around] == [True, True]
        is_bare = line.kind is Kind.TEXT and not (line.is_listed or line.indent)
        may_wrap = len(around[0].text.encode()) > _FULL_LINE if around else False
        return (
            is_between and is_bare and not may_wrap and _FEW_WORDS.fullmatch(line.text) is not None
        )

    def _starts_tasks(self, index: int, line: Line) -> bool:
        """Task lists made by coding tools have no heading that says "Tasks"."""
        if self._section == "tasks" or not self._seeks_tasks:
            return False
        if task_lists.is_numbered_box(line) and not self._has_checks:
            return True
        if self._section not in ("aside", "summary", "background") and self._head:
            return False
        if task_lists.is_task_item(line) or is_task_row(line):
            return True
        if self._has_task_list or line is not self._head:
            return False
        return task_lists.heads_procedure(line, self._lines[index + 1 : index + _INTRODUCTION])


def _word(line: Line) -> str:
    return folded((split_at_colon(line.text) or (line.text,))[0][:40]).strip("*_")
