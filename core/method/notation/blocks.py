"""A text's lines, each knowing the Markdown block that it is in.

markdown-it finds the front matter, code blocks and tables. Lists are left to `entries`, because a
paste loses the indentation, and brings the bullets, that CommonMark would have to go by.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from core.method.notation import bulk, front_matter, markup, words
from core.method.notation.lines import Kind, Line, labelled, parse_line
from core.method.notation.tables import is_header
from core.method.problems import FormField

_PROSE_FENCES = ("", "markdown", "md", "text")
_NOTATION = (words.KINDS, words.OPTION_LABELS, words.VERIFICATION_LABELS, words.ASSESSMENT_LABELS)


def lines_of(text: str, field: FormField, *, is_file: bool) -> list[Line]:
    raws = text.splitlines()
    numbers = bulk.worth_reading(raws)
    lines = _lines([raws[number - 1] for number in numbers], field, is_file=is_file)
    if len(numbers) == len(raws):
        return lines
    return [line._replace(number=numbers[line.number - 1]) for line in lines]


def _lines(raws: list[str], field: FormField, *, is_file: bool) -> list[Line]:
    source = markup.from_wiki(raws)
    padded = list(markup.with_pipe_tables(source))
    blocks: dict[int, Line] = {}
    todos: list[Line] = []
    for token in _parser().parse("\n".join(line for _, line in padded)):
        if token.map and token.type in ("front_matter", "fence", "table_open"):
            span = [(i, line) for i, line in padded[slice(*token.map)] if i is not None]
            lines = [_plain(source[index], index + 1, field) for index, _ in span]
            if token.type == "fence":
                lines = _code(token, lines)
            elif token.type == "table_open":
                lines = list(_table(lines, [row for _, row in span]))
            else:
                lines, todos = front_matter.read(lines) if is_file else ([], [])
            blocks |= {line.number: line for line in lines}
    kept = markup.without_comments(["" if n in blocks else x for n, x in enumerate(source, 1)])
    found = (
        blocks.get(number) or _text(line, source[number - 1], number, field)
        for number, line in enumerate(kept, 1)
    )
    return [*todos, *(line._replace(raw=raw) for line, raw in zip(found, raws, strict=True))]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero").enable(["fence", "table", "heading"]).use(front_matter_plugin)
    return parser.disable(["inline", "text_join"])


def _text(kept: str, source: str, number: int, field: FormField) -> Line:
    line = parse_line("" if markup.is_wrapper(kept) else kept, number, field)
    if kept != source and not line.text:
        return parse_line("", number, field)._replace(kind=Kind.COMMENT)
    return line


def _plain(source: str, number: int, field: FormField) -> Line:
    indent = len(source.expandtabs(4)) - len(source.expandtabs(4).lstrip())
    return Line(field, number, source, source, indent, 0, "", None, None, source.strip())


def _code(fence: Token, lines: Sequence[Line]) -> list[Line]:
    """A fence that is never closed, or that holds a part of the plan, is only decoration."""
    is_closed = len(lines) > 1 and lines[-1].text.startswith(fence.markup)
    if not is_closed or (fence.info in _PROSE_FENCES and any(map(_is_notation, lines))):
        return []
    first, *inner, last = (line._replace(kind=Kind.CODE) for line in lines)
    return [first._replace(text=""), *inner, last._replace(text="")]


def _is_notation(line: Line) -> bool:
    text = parse_line(line.text).text
    label, _ = labelled(text, words.TASK_LABELS) or ("", "")
    return label in ("fails_if", "done_when") or any(labelled(text, each) for each in _NOTATION)


def _table(lines: Sequence[Line], rows: Sequence[str]) -> Iterator[Line]:
    header = _cells(rows[0])
    if len(header) == 2 and not is_header(header) and any(_is_key(_cells(x)[0]) for x in rows):
        yield from map(_as_labelled, lines, rows)
        return
    for line, row in zip(lines, rows, strict=True):
        cells = _cells(row)
        if line is lines[0] or not row.strip(" \t|:-"):
            yield line._replace(kind=Kind.TABLE, text="")
        else:
            last = len(header) - 1  # cells beyond the header's join the last one
            cells = [*cells[:last], " | ".join(cells[last:])]
            text = " — ".join(filter(None, cells))
            pairs = tuple(zip(header, cells, strict=False))
            yield line._replace(kind=Kind.TABLE, text=text, cells=pairs)


def _is_key(cell: str) -> bool:
    is_single = words.HEADINGS.meaning(cell) in ("goal", "non_goals", "choice")
    return is_single or words.ASSESSMENT_LABELS.meaning(cell) is not None


def _as_labelled(line: Line, row: str) -> Line:
    """Read a row such as `| Reversible | Yes |`."""
    key, *values = _cells(row)
    if not row.strip(" \t|:-"):
        return line._replace(text="")
    if not _is_key(key):
        return line._replace(kind=Kind.ASIDE)
    return line._replace(text=f"{key}: {' | '.join(values)}", indent=0)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in escapedSplit(row.strip().removeprefix("|").removesuffix("|"))]
