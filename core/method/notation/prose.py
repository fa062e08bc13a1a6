"""Free text, such as notes, which keeps its lines. A quote's marks fence it off from the plan."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.method.notation.entries import Value
from core.method.notation.lines import Kind, Line, escape, unescape


def text_of(lines: Iterable[Line]) -> str:
    # A line that was split at its labels comes once for each.
    unique = list({(x.field, x.number, x.markdown): x for x in lines}.values())
    margin = min((_margin(x) for x in unique if x.markdown.strip() and not x.is_quoted), default=0)
    found = []
    for above, line in pairwise([None, *unique]):
        assert line
        if above and (line.field != above.field or line.number > above.number + 1):
            found.append("")
        if line.is_quoted:
            found.append(unescape(line.markdown.strip()[1:].removeprefix(" ")))
        else:
            found.append(line.markdown[margin:].rstrip())
    return "\n".join(found)


def _margin(line: Line) -> int:
    return len(line.markdown) - len(line.markdown.lstrip())


def quoted(text: str) -> list[str]:
    """Write a text so that `text_of` gives it back, whatever it holds."""
    return [escape(f"> {line}") if line else ">" for line in text.split("\n")]


def as_prose(value: Value) -> Line:
    """The value of a label, as a line of free text."""
    if value.line.is_quoted:
        return value.line
    return value.line._replace(markdown=escape(f"> {unescape(value.text)}"))


def items(lines: Sequence[Line]) -> list[Value]:
    """Each item of a list or each subheading, with all that stands beneath it."""
    found: list[Value] = []
    for line in (line for line in lines if line.text):
        above = found[-1].line if found else None
        if above and _is_beneath(line, above):
            found[-1].pieces.append(
                f"<br>{line.text}" if line.is_listed or above.level else f" {line.text}"
            )
        else:
            found.append(Value(line, [line.text]))
    return [Value(each.line, [unescape("".join(each.pieces))]) for each in found]


def _is_beneath(line: Line, above: Line) -> bool:
    if above.level:
        return not 0 < line.level <= above.level
    return not line.level and (line.indent > above.indent or line.kind is Kind.CODE)
