"""Grouping a section's lines into entries, such as a task with its labelled lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from core.method.notation.lines import Kind, Line, escape, labelled, looks_labelled
from core.method.notation.words import OPTIONAL_LABELS, Words

_UNSPACED = re.compile(r"[\u3001-\u9fff\uff01-\uff60]{2}")
_DOTTED = re.compile(r"\d{1,3}\.\d{1,3}\s")
_NEEDED = ({"fails_if", "done_when"}, {"pros", "cons"}, {"expect"})
_TELLING = frozenset({"after"}.union(*_NEEDED))
"""The labels that only an entry has."""
_FULL_LINE = 60


@dataclass
class Value:
    """A text that may be wrapped over several lines."""

    line: Line
    pieces: list[str]

    @property
    def text(self) -> str:
        return unwrap(self.pieces)


@dataclass
class Detail:
    """A labelled line, with the items listed beneath it."""

    label: str
    line: Line
    values: list[Value]


@dataclass
class Entry:
    head: Value
    details: list[Detail] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    rest: list[Line] = field(default_factory=list)
    """The lines beneath it that belong to no label."""
    lines: list[Line] = field(default_factory=list)
    """All of its lines."""

    @property
    def latest(self) -> Detail | None:
        """The label that a further line may belong to."""
        is_open = self.details and (
            not self.rest or self.rest[-1].number < self.details[-1].line.number
        )
        return self.details[-1] if is_open else None

    @property
    def is_whole(self) -> bool:
        return any(self.labels >= needed for needed in _NEEDED)

    def values(self, label: str) -> list[Value]:
        given = (value for each in self.details if each.label == label for value in each.values)
        return [value for value in given if value.text]

    @property
    def is_blank(self) -> bool:
        """An entry that was offered to be filled in, and was not."""
        return not (self.head.text or self.rest or any(detail.values for detail in self.details))


class _Ahead(NamedTuple):
    """The next run of labelled lines."""

    labels: frozenset[str]
    is_adjacent: bool
    indent: int = 0

    @property
    def describes_line_above(self) -> bool:
        return self.is_adjacent and not _TELLING.isdisjoint(self.labels)

    def continues(self, entry: Entry) -> bool:
        return bool(self.labels) and self.labels.isdisjoint(entry.labels)

    def heads_another(self, entry: Entry) -> bool:
        """Whether the line just above is the head of another entry, since labels start over."""
        return self.is_adjacent and not self.continues(entry)


def unwrap(pieces: Sequence[str]) -> str:
    """Join wrapped lines. Chinese and Japanese are wrapped without a space."""
    return "".join(
        piece if not before or _UNSPACED.match(before[-1] + piece[0]) else f" {piece}"
        for before, piece in pairwise(["", *filter(None, pieces)])
    )


def plain_items(lines: Sequence[Line]) -> list[Value]:
    """Each line is an item, unless it is indented beneath a bullet and has none itself."""
    items: list[Value] = []
    for line in lines:
        if items and items[-1].line.bullet and _continues(line, items[-1].line):
            items[-1].pieces.append(line.text)
        else:
            items.append(Value(line, [line.text]))
    return [item for item in items if item.text]


def entries(lines: Sequence[Line], labels: Words) -> tuple[list[Entry], list[Line]]:
    """Return the entries, and the lines that belong to none.

    Labels decide what belongs together, since indentation is often lost on the way.
    """
    found: list[Entry] = []
    strays: list[Line] = []
    entry: Entry | None = None
    tags = [tag_of(line, labels) for line in lines]
    for line, tag, ahead in zip(lines, tags, _labels_ahead(lines, tags), strict=True):
        if tag and tag[0] in OPTIONAL_LABELS and _is_no_label(line, entry, ahead):
            tag = None
        if line.kind is Kind.GROUP:
            entry = None
        elif entry and tag:
            label, text = tag
            entry.details.append(Detail(label, line, [Value(line, [text])] if text else []))
            entry.labels.add(label)
        elif entry and entry.latest and _is_value(line, entry, entry.latest, ahead):
            entry.latest.values.append(
                Value(line, [line.text] if line.kind is Kind.TEXT else [escape(line.text)])
            )
        elif entry and not _opens_entry(line, entry, ahead):
            _attach(line, entry, ahead)
        elif not tag and line.kind is Kind.TEXT:
            found.append(entry := Entry(Value(line, [line.text])))
        (entry.lines if entry else strays).append(line)
    listed = any(each.head.line.is_listed or each.head.line.level for each in found)
    strays += [line for each in found if _is_remark(each, listed) for line in each.lines]
    return [each for each in found if not (each.is_blank or _is_remark(each, listed))], strays


def tag_of(line: Line, labels: Words) -> tuple[str, str] | None:
    """A label needs no colon on a line of its own, as long as that is no list item."""
    if line.is_task or line.kind is not Kind.TEXT:
        return None
    alone = None if line.bullet else labels.meaning(line.text)
    return (alone, "") if alone else labelled(line.text, labels)


def _labels_ahead(lines: Sequence[Line], tags: Sequence[tuple[str, str] | None]) -> list[_Ahead]:
    found = []
    ahead = _Ahead(frozenset(), is_adjacent=False)
    for line, tag in zip(reversed(lines), reversed(tags), strict=True):
        found.append(ahead)
        if tag is None:
            ahead = _Ahead(ahead.labels, is_adjacent=False)
        else:
            run = ahead.labels if ahead.is_adjacent else frozenset()
            ahead = _Ahead(run | {tag[0]}, is_adjacent=True, indent=line.indent)
    return found[::-1]


def _is_no_label(line: Line, entry: Entry | None, ahead: _Ahead) -> bool:
    """`test: Run it all` may be an item under a label, or a task called "test"."""
    above = entry.latest if entry else None
    if above and above.label in _TELLING and line.indent > above.line.indent:
        return not above.values or above.values[0].line is not above.line
    if not ahead.describes_line_above:
        return False
    return entry is None or (entry.is_whole and line.indent <= entry.head.line.indent)


def _is_value(line: Line, entry: Entry, detail: Detail, ahead: _Ahead) -> bool:
    """Whether a line belongs to the bare label above it, even if it is not indented beneath it."""
    head = entry.head.line
    first = detail.values[0].line if detail.values else line
    if first is detail.line or line.level:
        return False
    if line.kind is not Kind.TEXT:
        return detail.label != "details" and line.kind is first.kind is Kind.CODE
    if line.is_quoted and detail.label == "details":
        return True
    if line.box is not None:
        is_within = line.indent > detail.line.indent or (head.level and not detail.line.bullet)
        return bool(is_within) and not (entry.is_whole and ahead.heads_another(entry))
    if not line.text or (line.indent, line.bullet) != (detail.line.indent, first.bullet):
        return False
    if line.bullet and (line.bullet != head.bullet or head.box is not None):
        return line.bullet != detail.line.bullet or not looks_labelled(line.text)
    # It looks just like the entry's head, so only what follows can tell.
    if looks_labelled(line.text) or (
        ahead.heads_another(entry) and (entry.is_whole or not head.level)
    ):
        return False
    return not detail.values or ahead.continues(entry)


def _is_remark(entry: Entry, others_are_listed: bool) -> bool:
    """A line of prose amid a list is no entry, unless an entry's labels follow it."""
    line = entry.head.line
    is_prose = not (line.is_listed or line.level or _DOTTED.match(line.text))
    has_labels = not entry.labels.isdisjoint(_TELLING - {"after"})
    return (
        is_prose
        and not has_labels
        and (others_are_listed or line.is_quoted or len(line.text) > 2 * _FULL_LINE)
    )


def _opens_entry(line: Line, entry: Entry, ahead: _Ahead) -> bool:
    head = entry.head.line
    if line.kind is not Kind.TEXT:
        return False
    if line.level or (entry.is_whole and ahead.describes_line_above and line.box is not None):
        return True
    if head.level:
        return entry.is_whole and ahead.describes_line_above and ahead.heads_another(entry)
    if line.box is not None:
        has_own_labels = ahead.describes_line_above and ahead.indent > line.indent
        return line.indent <= head.indent or has_own_labels or not (head.is_listed or entry.details)
    if _is_wrapped(line, entry, ahead) or (line.is_quoted and not ahead.is_adjacent):
        return False
    if not entry.details:
        is_under_prose = bool(line.bullet) and not head.is_listed and not ahead.is_adjacent
        return line.indent <= head.indent or (is_under_prose and head.text.endswith((":", "：")))
    last = entry.details[-1].line
    if line.indent > last.indent:
        return False
    if line.indent <= head.indent or ahead.heads_another(entry):
        return True
    return line.indent < last.indent and not entry.rest


def _is_wrapped(line: Line, entry: Entry, ahead: _Ahead) -> bool:
    """A PDF breaks a long item into lines, and does not indent them."""
    above = entry.lines[-1]
    is_full = len(above.markdown) >= _FULL_LINE and above.number + 1 == line.number
    is_prose = line.text[:1].islower() and not (line.is_listed or looks_labelled(line.text))
    return is_full and is_prose and entry.head.line.is_listed and not ahead.heads_another(entry)


def _attach(line: Line, entry: Entry, ahead: _Ahead) -> None:
    """Add a line to the text or the list above it, if that is plainly where it goes."""
    detail = entry.latest
    if line.kind is Kind.TEXT and not line.text:
        return
    above = detail.values[-1] if detail and detail.values else None
    if not (entry.details or entry.rest or entry.head.line.is_bold):
        above = entry.head
    if (
        above
        and line.kind is Kind.TEXT
        and (_continues(line, above.line) or _is_wrapped(line, entry, ahead))
    ):
        above.pieces.append(line.text)
    elif detail and line.kind is Kind.TEXT and _is_listed_under(line, detail, entry):
        detail.values.append(Value(line, [line.text]))
    else:
        entry.rest.append(line)


def _is_listed_under(line: Line, detail: Detail, entry: Entry) -> bool:
    if detail.values and detail.values[0].line is detail.line:
        return False
    is_beside = line.box is None and not looks_labelled(line.text) and not entry.head.line.level
    return line.indent > detail.line.indent or is_beside


def _continues(line: Line, above: Line) -> bool:
    is_text = line.kind is Kind.TEXT and not (line.is_listed or looks_labelled(line.text))
    return is_text and line.indent > above.indent and not _DOTTED.match(line.text)
