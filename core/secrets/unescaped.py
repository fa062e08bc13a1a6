"""A text as a person would read it, so that no rule needs to know how it was escaped."""

import re
from bisect import bisect_left

from core.text.spans import Span

MASK = "[secret]"
MASKED = "\0"
"""Stands for a mask, whose own word must not name a secret."""

_WRITTEN_OTHERWISE = re.compile(
    r"\\\\?[_*#!.+~=&@$-]"  # Markdown's escapes, which JSON may have escaped again
    r'|\\u[0-9a-fA-F]{4}|\\[\\"/nrtbf]'
    r"|&(?:amp|quot|lt|gt);"
    r"|[０-９Ａ-Ｚａ-ｚ：＝＿－／＠＃＄％＆＊｜\u3000\u00a0İ]"
    rf"|{re.escape(MASK)}"
)
# Only the quotes that end a JSON string stay double. İ would grow in lower case.
_READINGS = {
    r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\b": "\b", r"\f": "\f", r"\"": "'", r"\u0022": "'",
    "&amp;": "&", "&quot;": "'", "&lt;": "<", "&gt;": ">",
    "\u3000": " ", "\u00a0": " ", "İ": "I", MASK: MASKED,
}  # fmt: skip
_FULL_WIDTH = ord("Ａ") - ord("A")


class Unescaped:
    def __init__(self, written: str) -> None:
        self._places: list[int] = []  # of the characters that were written longer
        self._extra = [0]  # how much longer the written text is before each, and in all
        self.text = _WRITTEN_OTHERWISE.sub(self._read, written)
        self.lower = self.text.lower()

    def as_written(self, span: Span) -> Span:
        start, end = (at + self._extra[bisect_left(self._places, at)] for at in span)
        return start, end

    def _read(self, match: re.Match[str]) -> str:
        if len(match[0]) > 1:
            self._places.append(match.start() - self._extra[-1])
            self._extra.append(self._extra[-1] + len(match[0]) - 1)
        return _character(match[0])


def _character(written: str) -> str:
    if written in _READINGS:
        return _READINGS[written]
    if written.startswith(r"\u"):
        character = chr(int(written[2:], 16))
        return _character(character) if _WRITTEN_OTHERWISE.match(character) else character
    return written[-1] if len(written) > 1 else chr(ord(written) - _FULL_WIDTH)
