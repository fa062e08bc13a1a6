"""Several labels on one line, as in `pros: safe; cons: slow`."""

import re
from collections.abc import Iterable, Iterator

from core.method.notation.lines import Kind, Line, labelled
from core.method.notation.words import OPTIONAL_LABELS, Words

_BETWEEN_COLONS = re.compile(r"([^:：]*+)[:：]")
_PUNCTUATION = re.compile(r"[;；,，、。|｜(（【→]|\.\s|\s[-–—/]\s|\s[-=]>")
_SPACE = re.compile(r"\s")
_LONGEST_LABEL = 28
_CLOSING = {"(": ")", "（": "）", "【": "】"}
BARE_LABEL = re.compile(
    r"(?i)[,，;；、]\s?((?:due(?: by)?\s|截止|期限)(?![:：])"
    r"|(?:after\s|depends on\s|依赖于?|依存)(?=[#(（T]?[\d①-⑳]))"
)
"""After an owner or a date, a label may lack its colon: `owner: Ana, due Friday`."""
_COMMON_IN_PROSE = ("status", "chosen", "details", "steps", "proof")
_COMMON_IN_VALUES = ("after", "artifacts")  # done when: before: 9 s, after: 2 s


def parted(lines: Iterable[Line], labels: Words) -> list[Line]:
    """Give each label a line of its own."""
    return [
        line._replace(text=text, box=None, level=0) if index else line._replace(text=text)
        for line in lines
        for index, text in enumerate(
            clauses(line.text, labels)
            if line.kind is Kind.TEXT and not line.is_quoted
            else [line.text]
        )
    ]


def clauses(text: str, labels: Words) -> list[str]:
    found, start, closing = [], 0, ""
    for gap_start, gap_end in _gaps(text, labels):
        found.append(text[start:gap_start].strip().removesuffix(closing))
        start, closing = gap_end, _CLOSING.get(text[gap_start], closing)
    return [*found, text[start:].strip().removesuffix(closing)]


def _gaps(text: str, labels: Words) -> Iterator[tuple[int, int]]:
    """Yield the span of what separates each further label from the text before it."""
    own = labelled(text, labels)
    current = own[0] if own else None
    ignored = _COMMON_IN_PROSE + (_COMMON_IN_VALUES if own else ())
    last = max(text.rfind(":"), text.rfind("："))
    for run in _BETWEEN_COLONS.finditer(text, 0, last + 1):
        start, end = run.span(1)
        near = max(start, end - _LONGEST_LABEL)
        if own and start == 0:
            continue
        for gap in (*_PUNCTUATION.finditer(text, near, end), *_SPACE.finditer(text, near, end)):
            word = text[gap.end() : end]
            label = labels.meaning(word)
            if label is None or label in ignored or not text[start : gap.start()].strip():
                continue
            # A mere space is weak evidence: "hard: Do not make it hard: people leave".
            stands_out = not word.isascii() or word[0] in "*_" or text[gap.start() - 1] == ")"
            stands_out = stands_out or (word.istitle() and run.end() <= last)
            is_plain = labels.is_written(word) and not (own and label in OPTIONAL_LABELS)
            is_plain = is_plain or stands_out
            if not gap[0].isspace() or (label != current and is_plain):
                current = label
                yield gap.span()
                break
