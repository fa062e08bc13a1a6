"""Turning what other editors give on a paste into Markdown, line for line."""

import re
from collections.abc import Iterator, Sequence

from core.method.notation.tables import is_header
from core.method.notation.words import OPTION_LABELS

_WIKI_HEADING = re.compile(r"\s*+h([1-6])\.\s++")
_WIKI_LIST = re.compile(r"\s*+([*#]++|-++)\s++")
_WIKI_CODE = re.compile(r"\s*+\{(?:code|noformat)(?::[^}]*+)?\}\s*+")
_WIKI_MACRO = re.compile(r"\{(?:panel|info|note|tip|warning|toc|quote|expand|color)(?::[^{}]*+)?\}")
_WIKI_MENTION = re.compile(r"\[~([\w.@-]++)\]")
_WIKI_STATUS = re.compile(r"\{status:[^{}]*?title=([^|{}]++)[^{}]*+\}")
_WIKI_STRUCK = re.compile(r"^-(\w[^-]*+)(?<=\S)-$")
_DELIMITER_ROW = re.compile(r"[\s|:]*+-[\s|:-]*+")
_WRAPPER = re.compile(r"\s*+</?(?:aside|details|div)\b[^<>]*+>\s*+")
_CODE_OR_COMMENT = re.compile(r"(`[^`\n]++`)|<!--.*?-->", re.DOTALL)
_MARGIN_NOTE = re.compile(r"\[([a-z]{1,2})\](?=[^\s(])")
_MARGIN_MARK = re.compile(r"(?<=\S)\[([a-z]{1,2})\](?!\()")


def from_wiki(lines: Sequence[str]) -> list[str]:
    """Confluence and Jira write `h2.` for a heading, and so are free to number a list with `#`."""
    if not any(map(_WIKI_HEADING.match, lines)):
        return list(lines)
    found, in_code = [], False
    for line in lines:
        if _WIKI_CODE.fullmatch(line):
            found.append("```" if in_code else "```code")
            in_code = not in_code
        else:
            found.append(line if in_code else _wiki_line(line))
    return found


def _wiki_line(line: str) -> str:
    line = _WIKI_STATUS.sub(r"\1", _WIKI_MENTION.sub(r"@\1", _WIKI_MACRO.sub("", line)))
    line = line.replace("{{", "`").replace("}}", "`")
    if heading := _WIKI_HEADING.match(line):
        return f"{'#' * int(heading[1])} {line[heading.end() :]}"
    if item := _WIKI_LIST.match(line):
        indent = line[: item.start(1)] + "  " * (len(item[1]) - 1)
        text = _WIKI_STRUCK.sub(r"~~\1~~", line[item.end() :])
        return f"{indent}{'0.' if item[1].endswith('#') else '-'} {text}"
    return line.replace("||", "|") if line.startswith("||") else line


def with_pipe_tables(lines: Sequence[str]) -> Iterator[tuple[int | None, str]]:
    """Make Markdown of a table that has tabs between its cells, or no rule under its header.

    Each line comes with its index, and an added one with None.
    """
    separator = ""
    for index, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if separator and separator not in line:
            separator = ""
            yield None, ""
        if separator:
            yield index, _piped(line, separator)
        elif "|" in line and "|" in below and _DELIMITER_ROW.fullmatch(below):
            separator = "|"
            yield index, line
        elif separator := _separator(line, below):
            header = _piped(line, separator)
            yield index, header
            yield None, "|-" * len(header.strip().removeprefix("|").removesuffix("|").split("|"))
        else:
            yield index, line


def _separator(line: str, below: str) -> str:
    """Return what stands between the cells, if these are a table's first two rows."""
    if all(each.startswith("|") and each.rstrip().endswith("|") for each in (line, below)):
        return "|"
    if line.lstrip().startswith(">"):
        return ""
    for mark in (mark for mark in "|\t｜" if mark in line and mark in below):
        if is_header(line.split(mark)) or OPTION_LABELS.meaning(below.partition(mark)[0]):
            return mark
    return ""


def _piped(line: str, separator: str) -> str:
    if separator == "|":
        return line
    return "|" + line.replace("|", r"\|").replace(separator, "|") + "|"


def without_comments(lines: Sequence[str]) -> list[str]:
    """Blank out HTML comments, and the margin notes that Google Docs lists at the end as `[a]`."""
    head, end, tail = "\n".join(lines).rpartition("-->")
    text = _CODE_OR_COMMENT.sub(lambda x: x[1] or "\n" * x[0].count("\n"), head + end) + tail
    kept = text.split("\n")[: len(lines)]
    marked, noted = set(_MARGIN_MARK.findall(text)), set()
    for index in reversed(range(len(kept))):
        if (note := _MARGIN_NOTE.match(kept[index])) and note[1] in marked:
            noted.add(note[1])
            kept[index] = ""
    return [_MARGIN_MARK.sub(lambda x: "" if x[1] in noted else x[0], line) for line in kept]


def is_wrapper(line: str) -> bool:
    """Notion puts a callout or a toggle between tags."""
    return _WRAPPER.fullmatch(line) is not None


def is_markup(text: str) -> bool:
    """Whether a line of this text would be taken for markup, or would start a block."""
    patterns = (_WRAPPER, _WIKI_HEADING, _MARGIN_NOTE)
    is_special = text.startswith(("```", "~~~", "|")) or is_header(re.split("[|｜]", text))
    return is_special or any(each.match(text) for each in patterns)
