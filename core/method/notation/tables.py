"""A table of tasks, options or checks, as the list that says the same."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from core.method.notation import words
from core.method.notation.lines import Kind, Line, parse_line, without_bold

_LABELS = (words.TASK_LABELS, words.OPTION_LABELS, words.VERIFICATION_LABELS, words.COLUMNS)
_LONGEST_HEADING = 60
_BREAK = re.compile(r"<br\s?/?>")
_LISTS = ("fails_if", "steps", "after", "artifacts", "pros", "cons")
_ID = re.compile(r"[A-Za-z0-9][\w.-]*+", re.ASCII)


def is_header(cells: Sequence[str]) -> bool:
    return sum(any(each.meaning(cell) for each in _LABELS) for cell in cells if cell.strip()) >= 2


def is_task_row(line: Line) -> bool:
    headings = [heading for heading, _ in line.cells]
    labels = {words.TASK_LABELS.meaning(heading) for heading in headings}
    is_named = any(words.COLUMNS.meaning(heading) == "name" for heading in headings)
    return is_named and not labels.isdisjoint(("owner", "due", "after", "done_when"))


def as_lists(lines: Iterable[Line], labels: words.Words) -> Iterator[Line]:
    """A table in which no column has a known name stays as it is."""
    for is_table, run in groupby(lines, lambda line: line.kind is Kind.TABLE):
        block = list(run)
        rows = _upright([line for line in block if line.cells], labels) if is_table else []
        headings = [heading for heading, _ in rows[0].cells] if rows else []
        is_known = (
            labels.meaning(x) or words.COLUMNS.meaning(x) in ("name", "check") for x in headings
        )
        # A heading is repeated for each row, so a long one would multiply.
        if any(is_known) and max(map(len, headings)) <= _LONGEST_HEADING:
            for row in rows:
                yield from _entry(row, labels)
        else:
            yield from block


def _upright(rows: Sequence[Line], labels: words.Words) -> Sequence[Line]:
    """Options may stand side by side, with a row of pros and a row of cons."""
    if not any(labels.meaning(row.cells[0][1]) == "pros" for row in rows):
        return rows
    columns = [[("option", name)] for name, _ in rows[0].cells[1:]]
    for row in rows:
        for column, (_, cell) in zip(columns, row.cells[1:], strict=False):
            column.append((row.cells[0][1], cell))
    return [rows[0]._replace(cells=tuple(column)) for column in columns]


def _entry(row: Line, labels: words.Words) -> Iterator[Line]:
    cells = [
        ("#" if cell.isdecimal() and words.COLUMNS.meaning(x) == "name" else x, cell)
        for x, cell in row.cells
    ]

    def take(*meanings: str | None) -> str:
        kinds = [words.COLUMNS.meaning(x) or labels.meaning(x) for x, _ in cells]
        found = next((kinds.index(each) for each in meanings if each in kinds), None)
        return "" if found is None else without_bold(cells.pop(found)[1])

    key, check = take("id"), take("check") if labels is words.VERIFICATION_LABELS else ""
    name = take("name") if check else take("name", "details", None)
    if check:
        name = f"{name or key}: {check}" if name or not (key.isdecimal() or not key) else check
    elif key and labels is words.TASK_LABELS and not key.isdecimal():
        name = f"{key}: {name}" if _ID.fullmatch(key) else f"{key} {name}"
    line = row._replace(kind=Kind.TEXT, cells=(), bullet="-")
    head = parse_line(f"- {name}")
    yield line._replace(text=head.text, box=head.box, indent=0, ordinal=key or None)
    for heading, cell in cells:
        label = "due" if words.COLUMNS.meaning(heading) == "due" else heading.strip("*:： ")
        for piece in _BREAK.split(cell) if labels.meaning(label) in _LISTS else [cell]:
            if piece.strip(" -—"):
                text = f"{label}: {piece.strip().removeprefix('- ')}"
                kind = Kind.TEXT if labels.meaning(label) else Kind.ASIDE
                yield line._replace(text=text, markdown=text, indent=2, kind=kind)
