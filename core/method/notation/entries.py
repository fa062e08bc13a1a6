"""Grouping a section's lines into entries, such as a task with its labelled lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from core.method.notation.lines import Line, labelled, looks_labelled
from core.method.notation.words import Words

_UNSPACED = re.compile(r"[\u3001-\u9fff\uff01-\uff60]{2}")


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

    def values(self, label: str) -> list[Value]:
        return [value for each in self.details if each.label == label for value in each.values]

    @property
    def is_blank(self) -> bool:
        """An entry that was offered to be filled in, and was not."""
        return not (self.head.text or any(detail.values for detail in self.details))


class _Ahead(NamedTuple):
    """The next run of labelled lines."""

    labels: frozenset[str]
    is_adjacent: bool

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
    tags = [_tag(line, labels) for line in lines]
    for line, tag, ahead in zip(lines, tags, _labels_ahead(tags), strict=True):
        if tag and found:
            label, text = tag
            found[-1].details.append(Detail(label, line, [Value(line, [text])] if text else []))
            found[-1].labels.add(label)
        elif tag:
            strays.append(line)
        elif found and _is_flush_value(line, found[-1], ahead):
            found[-1].details[-1].values.append(Value(line, [line.text]))
        elif not found or _opens_entry(line, found[-1], ahead):
            found.append(Entry(Value(line, [line.text])))
        elif not _attach(line, found[-1]):
            strays.append(line)
    bulleted = any(entry.head.line.bullet for entry in found if entry.details)
    strays += [entry.head.line for entry in found if _is_remark(entry, bulleted)]
    return [each for each in found if not (each.is_blank or _is_remark(each, bulleted))], strays


def _tag(line: Line, labels: Words) -> tuple[str, str] | None:
    """A label needs no colon on a line of its own, as long as that is no list item."""
    if line.is_task:
        return None
    alone = None if line.bullet else labels.meaning(line.text)
    return (alone, "") if alone else labelled(line.text, labels)


def _labels_ahead(tags: Sequence[tuple[str, str] | None]) -> list[_Ahead]:
    found = []
    ahead = _Ahead(frozenset(), is_adjacent=False)
    for tag in reversed(tags):
        found.append(ahead)
        if tag is None:
            ahead = ahead._replace(is_adjacent=False)
        else:
            run = ahead.labels if ahead.is_adjacent else frozenset()
            ahead = _Ahead(run | {tag[0]}, is_adjacent=True)
    return found[::-1]


def _is_flush_value(line: Line, entry: Entry, ahead: _Ahead) -> bool:
    """Whether a line belongs to the bare label above it, though it is not indented beneath it."""
    if not entry.details or not line.text or line.level or line.box is not None:
        return False
    head, detail = entry.head.line, entry.details[-1]
    first = detail.values[0].line if detail.values else line
    if first is detail.line or (line.indent, line.bullet) != (detail.line.indent, first.bullet):
        return False
    if line.bullet and (line.bullet != head.bullet or head.box is not None):
        return line.bullet != detail.line.bullet or not looks_labelled(line.text)
    # It looks just like the entry's head, so only what follows can tell.
    if looks_labelled(line.text) or ahead.heads_another(entry):
        return False
    return not detail.values or ahead.continues(entry)


def _is_remark(entry: Entry, others_are_bulleted: bool) -> bool:
    """A subheading or a line of prose amid a list is no entry, unless labels follow it."""
    line = entry.head.line
    unlisted = others_are_bulleted and not line.bullet and line.box is None
    return not entry.details and (line.level > 0 or unlisted)


def _opens_entry(line: Line, entry: Entry, ahead: _Ahead) -> bool:
    head = entry.head.line
    if line.box is not None or line.level:
        return True
    if not entry.details:
        return line.indent <= head.indent
    last = entry.details[-1].line
    if line.indent > last.indent:
        return False
    return line.indent <= head.indent or line.indent < last.indent or ahead.heads_another(entry)


def _attach(line: Line, entry: Entry) -> bool:
    """Add an indented line to the text or the list above it, if that is plainly where it goes."""
    if not line.text:
        return True
    if not entry.details:
        if wraps := _continues(line, entry.head.line):
            entry.head.pieces.append(line.text)
        return wraps
    detail = entry.details[-1]
    if detail.values and _continues(line, detail.values[-1].line):
        detail.values[-1].pieces.append(line.text)
        return True
    opens_list = not detail.values or detail.values[0].line is not detail.line
    if belongs := opens_list and (
        line.indent > detail.line.indent or not looks_labelled(line.text)
    ):
        detail.values.append(Value(line, [line.text]))
    return belongs


def _continues(line: Line, above: Line) -> bool:
    return line.indent > above.indent and not line.bullet and not looks_labelled(line.text)
