"""The lines that may be a section's heading."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from core.method.notation.lines import Kind, Line, labelled, split_at_colon
from core.method.notation.words import (
    EMOJI_CODE,
    FIELD_HEADINGS,
    HEADINGS,
    OPTION_LABEL,
    OTHER_HEADINGS,
    Words,
)

_LONGEST = 60
_NUMBER = re.compile(
    r"^[*\s]*+(?:\d++(?:\.\d++)*+[.、)]?|[IVX]++\.|[一二三四五六七八九十]++、)\s*+"
)
_ASIDE = re.compile(r"\s?[(（][^()（）]*+[)）][*_]*+$|\s[/|]\s.*")
_BEFORE = (
    r"considered|key|known|main|potential|proposed|technical|project|our|the"
    r"|manual|detailed|主要|项目|技术"
)
_AFTER = (
    r"plan|strategy|checklist|steps?|tasks|criteria|considered|analysis|assessment|list|breakdown"
    r"|order|phases|procedure|metrics"
    r"|(?:and|&|/) (?:mitigations?|trade-offs|considerations|validation"
    r"|verification|assumptions)|方案|计划|策略|清单|评估|步骤|拆解|拆分|分解|标准|方式|方法|预案|安排"
    r"|[与及和](?:应对|对策)(?:措施)?|手順|ステップ|タスク|方針|問題|问题|計画|一覧|項目|の比較|と対策"
)
_FILLER = re.compile(rf"^(?:{_BEFORE})\s?|\s?(?:{_AFTER})$", re.IGNORECASE)
_AND = re.compile(r"(?i)\sand\s|\s?[&・与和及と]\s?")
_COMPANIONS = Words(any="dependencies|owners|dates|前提|假设|负责人|担当")
_SET_OFF = re.compile(
    rf"(?:{EMOJI_CODE}\s?)?(?:【([^】]++)】|\*++([^*]++)\*++|([^-–—]{{1,30}})(?=\s[-–—]\s))"
    r"\s?[-–—]?\s*+(.+)"
)


class Clarity(IntEnum):
    """How plainly a line is a heading."""

    INLINE = auto()  # Goal: Move billing
    ALONE = auto()  # Goal
    MARKED_INLINE = auto()  # ## Goal: Move billing
    MARKED = auto()  # ## Goal


class Heading(NamedTuple):
    section: str
    rest: str
    clarity: Clarity
    is_ours: bool
    """In the notation's own words, which need no other sign that they are a heading."""


def candidates(lines: Sequence[Line], expected: Collection[str]) -> dict[int, Heading]:
    """Only a section's plainest headings count, so a task may be called `verification`."""
    found = {
        index: heading
        for index, line in enumerate(lines)
        if (heading := heading_of(line)) and (line.level or heading.section in expected)
    }
    plainest: dict[str, Clarity] = {}
    for each in (each for each in found.values() if each.is_ours):
        plainest[each.section] = max(each.clarity, plainest.get(each.section, Clarity.INLINE))
    headings = {i: x for i, x in found.items() if x.clarity >= plainest.get(x.section, x.clarity)}
    # The label of a field stands above its sections' headings, and does not compete with them.
    for index, line in enumerate(lines):
        first = FIELD_HEADINGS.meaning(line.text.rstrip(":：")) or ""
        if first in expected and (line.level or plainest.get(first) is not Clarity.MARKED):
            headings[index] = Heading(first, "", Clarity.MARKED, is_ours=True)
    return headings


def heading_of(line: Line) -> Heading | None:
    if line.kind is not Kind.TEXT or line.is_task or line.is_quoted:
        return None
    section, rest = labelled(line.text, HEADINGS) or (HEADINGS.meaning(line.text), "")
    is_ours = section is not None
    if section is None:
        section, rest = _everyday(line.text)
    if section is None:
        return None
    if line.level:
        return Heading(section, rest, Clarity.MARKED_INLINE if rest else Clarity.MARKED, is_ours)
    listed = line.bullet and line.ordinal is None
    is_inline = rest or listed or OPTION_LABEL.match(line.text)
    return Heading(section, rest, Clarity.INLINE if is_inline else Clarity.ALONE, is_ours)


def _everyday(text: str) -> tuple[str | None, str]:
    """Read `2.1 Rollback plan (draft)`, `Risks: …`, `*Goal* …` and `【目的】…`."""
    name, rest = split_at_colon(text) or (text, "")
    if section := _section(name):
        return section, rest
    parts = _SET_OFF.fullmatch(text)
    return (_section(parts[1] or parts[2] or parts[3]), parts[4]) if parts else (None, "")


def _section(name: str) -> str | None:
    if len(name) > _LONGEST:
        return None
    name = _ASIDE.sub("", _NUMBER.sub("", name)).strip("*_ 【】")
    # Of "Assumptions & constraints", only one half is a section of a plan.
    halves = (each for each in _AND.split(name) if not _COMPANIONS.meaning(each))
    half = "&".join(each for each in halves if OTHER_HEADINGS.meaning(each) != "aside")
    for each in (name, _FILLER.sub("", name), half):
        if section := HEADINGS.meaning(each) or OTHER_HEADINGS.meaning(each):
            return section
    return None
