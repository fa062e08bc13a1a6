"""Reading a plan from the sections of its Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from core.locales import phrase
from core.method.notation import alternatives, heads, prose, tasks, verification, words
from core.method.notation.clauses import parted
from core.method.notation.entries import plain_items, unwrap
from core.method.notation.lines import (
    Kind,
    Line,
    has_bold_label,
    labelled,
    struck_out,
    unescape,
    with_list_numbers,
)
from core.method.notation.outline import Role, Row
from core.method.notation.reading import Reading
from core.method.problems import FORM_FIELDS, Rule, quote

_PATHS_OF_SECTION = {
    "goal": ["goal"],
    "non_goals": ["goal.nonGoals"],
    "constraints": ["constraints"],
    "options": ["alternatives.options"],
    "choice": ["alternatives"],
    "tasks": ["tasks"],
    "verification": ["verification"],
    "assessment": ["reversible", "confidence"],
}
_FREE_TEXT = ("background", "rollback", "notes", "summary")
_MAY_BE_STRUCK = ("goal", "non_goals", "constraints", "options", "choice", "verification")
_NON_GOALS = words.Words(
    non_goals="Non-goals|非目标|対象外|Not doing|Out of scope|不做|不包括|不包含|やらないこと"
)


def read(rows: Iterable[Row], *, whole: bool = False) -> Reading:
    return _Reader(rows, whole).read()


class _Reader:
    def __init__(self, rows: Iterable[Row], whole: bool) -> None:
        self._reading = Reading()
        self._lines: dict[str, list[Line]] = defaultdict(list)
        self._struck: Line | None = None
        comments = 0
        for row in rows:
            line, is_title = row.line, row.role is Role.TITLE
            if whole and (is_title or _has_comment(line)):
                self._reading.notes.append(line._replace(markdown=line.raw, kind=Kind.ASIDE))
            elif is_title:
                self._reading.left_out.append(phrase("plan.title_left_out", text=quote(line.text)))
            else:
                comments += _has_comment(line)
            if not is_title:
                self._take(row)
        if comments:
            self._reading.left_out.append(phrase("plan.comments_left_out", count=comments))
        for section, lines in self._lines.items():
            self._lines[section] = with_list_numbers(lines)

    def read(self) -> Reading:
        reading, lines = self._reading, self._lines
        reading.notes += lines["aside"]
        found, index = tasks.read(lines["tasks"], reading)
        data = {
            "goal": self._goal(),
            "constraints": self._constraints(),
            "alternatives": alternatives.read(lines["options"], lines["choice"], reading),
            "tasks": found,
            "verification": verification.checks(lines["verification"], index, reading),
            **verification.assessment(lines["assessment"], reading),
            "background": prose.text_of(_in_order(lines["background"])),
            "rollback": prose.text_of(lines["rollback"]),
            "risks": reading.placed("risks", prose.items(lines["risks"])),
            "openQuestions": reading.placed("openQuestions", prose.items(lines["open_questions"])),
        }
        reading.data = data | {"notes": prose.text_of(_in_order([*lines["notes"], *reading.notes]))}
        return reading

    def _take(self, row: Row) -> None:
        role, section, line = row
        if role is Role.HEADING:
            for path in _PATHS_OF_SECTION.get(section, ()):
                self._reading.place(path, line)
            if section in _FREE_TEXT:
                line = line._replace(markdown=line.text)
        if role is Role.LEFTOVER:
            self._reading.report("", line, "plan.left_from_json", Rule.UNPLACED)
        elif role is Role.HEADING and section in ("aside", "scope"):
            self._lines[section].append(line._replace(level=1))
        elif line.is_empty or (role is Role.HEADING and not line.text):
            return
        elif self._is_struck(section, line):
            self._reading.notes.append(line)
        elif assessed := self._as_assessment(section, line):
            self._lines["assessment"].append(assessed)
        else:
            self._lines[section].append(line)

    def _is_struck(self, section: str, line: Line) -> bool:
        """What stands beneath an item that is struck out goes with it."""
        if not (self._struck and line.indent > self._struck.indent):
            is_struck = section in _MAY_BE_STRUCK and struck_out(line.text)
            self._struck = line if is_struck else None
        return self._struck is not None

    def _as_assessment(self, section: str, line: Line) -> Line | None:
        """The assessment needs no heading."""
        above = self._lines["assessment"][-1:]
        if any(x.text.endswith((":", "：")) and x.number + 1 == line.number for x in above):
            return line if section == "verification" else None
        if section in ("verification", "assessment"):
            return verification.as_assessment(line)
        is_apart = not (line.is_listed or line.indent or line.level) and self._lines[section]
        return verification.as_assessment(line) if is_apart or section == "aside" else None

    def _goal(self) -> dict[str, Any]:
        lines, non_goals = self._lines["goal"], self._lines["non_goals"]
        non_goals = [*non_goals, *self._out_of_scope()]
        if not non_goals:  # they may share the goal's line
            lines = parted(lines, _NON_GOALS)
            tagged = [(line, labelled(line.text, _NON_GOALS)) for line in lines[1:]]
            non_goals = [line._replace(text=tag[1]) for line, tag in tagged if tag]
            lines = [*lines[:1], *(line for line, tag in tagged if not tag)]
        items = self._reading.placed("goal.nonGoals", plain_items(non_goals))
        return {"statement": self._statement(lines), "nonGoals": list(map(unescape, items))}

    def _out_of_scope(self) -> Iterator[Line]:
        """Take the non-goals out of a table that sets them beside what is in scope."""
        scope = self._lines["scope"]
        for index, line in enumerate(scope):
            outside = [cell for heading, cell in line.cells if _NON_GOALS.meaning(heading)]
            if outside:
                inside = (cell for _, cell in line.cells if cell not in outside)
                scope[index] = line._replace(text=" ".join(inside))
                yield from (line._replace(text=cell) for cell in outside)

    def _statement(self, lines: Sequence[Line]) -> str:
        """With no goal, the summary's first paragraph serves. What is in scope joins the goal."""
        has_heading = "goal" in self._reading.places
        said: list[Line] = []
        for line in lines:
            is_property = has_bold_label(line.text) or labelled(line.text, words.PROPERTIES)
            is_aside = (
                is_property
                and not line.bullet
                and (said or not (has_heading or self._lines["non_goals"]))
            )
            (self._reading.notes if is_aside or line.kind is Kind.TABLE else said).append(line)
        summary = self._lines["summary"]
        if not has_heading and summary and (not said or summary[0].kind is Kind.OVERVIEW):
            self._reading.notes += said
            said = _first_paragraph(summary)
            summary = summary[len(said) :]
        self._lines["background"] += summary
        paragraphs: list[list[str]] = []
        for line in (line for line in said if line.text):
            if not paragraphs:
                self._reading.place("goal.statement", line)
            if line.bullet or not paragraphs:
                paragraphs.append([])
            paragraphs[-1].append(line.text)
        scope = self._lines["scope"]
        if paragraphs and scope:
            names = [
                line.markdown.partition(":")[0].strip("#*-： ") for line in scope if line.level
            ]
            listed = "; ".join(line.text for line in scope if line.text)
            paragraphs += [[f"{names[-1].partition('：')[0]}: {listed}"]] if listed else []
        else:
            self._reading.notes += scope
        return unescape("\n".join(map(unwrap, paragraphs)))

    def _constraints(self) -> list[dict[str, str]]:
        found = list(heads.constraints(parted(self._lines["constraints"], words.KINDS)))
        self._reading.placed("constraints", [value for _, value in found])
        return [{"text": value.text, "kind": kind} for kind, value in found]


def _has_comment(line: Line) -> bool:
    is_cut = any(line.raw.count(mark) > line.markdown.count(mark) for mark in ("<!--", "-->"))
    return line.kind is Kind.COMMENT or (line.kind is Kind.TEXT and is_cut)


def _first_paragraph(lines: Sequence[Line]) -> list[Line]:
    found = list(lines[:1])
    for line in lines[1:]:
        if line.number != found[-1].number + 1 or line.kind is not Kind.TEXT:
            break
        found.append(line)
    return found if found[0].kind in (Kind.TEXT, Kind.OVERVIEW) else []


def _in_order(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (FORM_FIELDS.index(line.field), line.number))
