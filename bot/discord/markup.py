"""Spans as Discord Markdown. All text is escaped, so the only markup is ours."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from bot.chat.cards import Part, Preformatted, Small
from bot.chat.text import Code, Line, Link, Mention, Person, Span, Strong, Text, Time

_ZERO_WIDTH = "\u200b"
_LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")
_SPECIAL = re.compile(
    r"""
    [\\*_~|`\[\]<>\#]                         # styles, masked links, mentions, quotes, headings
    | @(?=everyone|here)
    | :(?=//|\w+:)                            # addresses, which would unfurl, and :emoji:
    | (?<=discord)\. | (?<=discordapp)\.      # invitations unfurl even without a scheme
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_MARKER = re.compile(r"^(\s*)([-+])|^(\s*\d+)([.)])(?=\s|$)")


def rows_of(part: Part) -> list[str]:
    """The part as rows that each close their own markup, so a message may break between any."""
    match part:
        case Preformatted(text):
            return [f"```\n{_part_backticks(text)}\n```"]
        case Small(spans):
            return [f"-# {row.strip()}" for row in rows_of(spans) if row.strip()]
        case _:
            return "".join(map(_span, _merged(part))).split("\n")


def _merged(spans: Line) -> Iterator[Span]:
    """Join neighbours of one style, so that no markup can be assembled across their border."""
    visible = (span for span in spans if isinstance(span, Person | Mention | Time) or span.text)
    for style, group in groupby(visible, type):
        if style in (Text, Strong, Code):
            yield style("".join(s.text for s in group if isinstance(s, Text | Strong | Code)))
        else:
            yield from group


def _span(span: Span) -> str:
    match span:
        case Person(id) | Mention(id):
            return f"<@{id}>" if id.isdecimal() else _escape(id)
        case Link(text, url):
            # The angle brackets keep Discord from unfurling it.
            return f"[{_escape(' '.join(text.split()))}](<{quote(url, safe=':/?#@&=+,;%')}>)"
        case Time(moment):
            return f"<t:{int(moment.timestamp())}:f>"
        case _:
            style = {Text: _escape, Strong: _strong, Code: _code}[type(span)]
            return "\n".join(map(style, _LINE_BREAK.split(span.text)))


def _escape(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\3\\\2\4", _SPECIAL.sub(r"\\\g<0>", text))


def _strong(text: str) -> str:
    words = text.strip()
    return text.replace(words, f"**{_escape(words)}**", 1) if words else text


def _code(text: str) -> str:
    if "`" in text:
        return f"``{_ZERO_WIDTH}{_part_backticks(text)}{_ZERO_WIDTH}``"
    return f"`{text}`" if text.strip() else text


def _part_backticks(text: str) -> str:
    """Backslashes do nothing in code, so keep its backticks from adding up to a closing run."""
    return re.sub("`(?=`)", f"`{_ZERO_WIDTH}", text)
