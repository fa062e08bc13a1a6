"""What a task's first line says: its id and title, and perhaps its owner and due date."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.method.limits import MAX_NAME
from core.method.notation.entries import Entry
from core.method.notation.heads import as_id, split_task
from core.method.notation.lines import struck_out, unescape, without_bold
from core.method.notation.task_lists import NUMBERED
from core.method.text import new_id, unique_id

_MENTION = re.compile(
    r"(?<![A-Za-z0-9`])@(?P<owner>\w[\w.-]*+(?: [A-Z][a-z]++(?<!day)(?! \d))?"
    r"(?:[,、]? ?@\w[\w.-]*+)*+)"
    r"[)）]?[\s,，、—–(（-]*+(?:(?P<by>by|due|until|截止|期限)[:：]?\s?)?(?P<due>[^@()（）]{0,24})[)）]?$"
)
_DATE_MENTION = re.compile(
    r"@(?=(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*+ \d\d?, |\d{4}[年/-]"
    r"|Today|Tomorrow)[^@]*+$)"
)
"""Notion writes a date as it does a person."""
_DATE_LIKE = re.compile(
    r"(?i)\d[/.月-]\d|\d ?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|^[a-z]{3,9}\.? \d"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?$|^(?:today|tomorrow|eo[dw])$"
    r"|[周週][一二三四五六日末]|星期|曜|[今明后][天日]|[本下今来][周週]|月底|月末|まで$"
)
_BEFORE_OBJECT = re.compile(
    r"(?i)(?:^\w++|\b(?:with|to|from|for|ask|ping|tell|cc|and|of|use|using|on|the)|[和跟与给找问]|通知)$",
    re.ASCII,
)
_LEADING_MENTION = re.compile(r"@(\w[\w.-]*+)[:：]?\s++(?:to\s|will\s)?(?=\S)")
_SENTENCE_END = re.compile(r"(?s).{40,}?(?:[.!?;](?=\s)|[。！？；])|.{200,}(?=\s)")


class TaskHead(NamedTuple):
    id: str
    title: str
    number: str
    owner: str = ""
    due: str = ""
    overflow: str = ""
    """What did not fit in the title."""
    is_struck: bool = False
    is_foreign: bool = False
    """Not written as `id: title`, or numbered by another tool."""


def task_heads(entries: Sequence[Entry]) -> list[TaskHead]:
    struck = [struck_out(entry.head.text) for entry in entries]
    texts = [x or entry.head.text for x, entry in zip(struck, entries, strict=True)]
    typed = [split_task(text) for text in texts]
    numbers = [NUMBERED.match(without_bold(text)) for text in texts]
    # One title may start with "2.5 GB" or "S3" by chance.
    shapes = [re.sub(r"[\d.]++[a-z]?", "", found["id"]) if found else None for found in numbers]
    taken = {task_id for task_id, _ in typed}
    heads = []
    for position, (entry, (task_id, title)) in enumerate(zip(entries, typed, strict=True)):
        numbered, shape = numbers[position], shapes[position]
        ordinal = entry.head.line.ordinal
        number = ordinal if ordinal and ordinal != "0" else str(position + 1)
        is_foreign, owner, due = not task_id, "", ""
        if task_id and numbered and "." in numbered["id"]:
            number, is_foreign = numbered["id"], True
        if not task_id:
            if numbered and 2 * shapes.count(shape) > max(len(entries), 2) and _counts(numbers):
                number, title = numbered["id"], _after(numbered)
                task_id = unique_id(as_id(number), position + 1, taken)
            title, owner, due = _with_owner(title)
        crossed = struck_out(title)
        title, overflow = _cut(unescape(crossed or title))
        task_id = task_id or new_id(title, position + 1, taken)
        is_struck = bool(struck[position] or crossed)
        heads.append(TaskHead(task_id, title, number, owner, due, overflow, is_struck, is_foreign))
    return heads


def _counts(numbers: Sequence[re.Match[str] | None]) -> bool:
    """Titles that all start with "S3" are not numbered."""
    return len({found["id"] for found in numbers if found}) > 1


def _after(number: re.Match[str]) -> str:
    title = number.string[number.end() :]
    return title.replace("**", "", 1) if title.count("**") % 2 else without_bold(title)


def _with_owner(text: str) -> tuple[str, str, str]:
    """Split `Copy the rows @ana by Friday`, but not `Agree it with @ana`."""
    if leading := _LEADING_MENTION.match(text):
        return text[leading.end() :], leading[1], ""
    found = _MENTION.search(_DATE_MENTION.sub("", text), max(len(text) - 100, 0))
    if not found or (found["due"] and not (found["by"] or _DATE_LIKE.search(found["due"]))):
        return text, "", ""
    title = text[: found.start()].rstrip(" ,，、—–-(（→")
    if not title or _BEFORE_OBJECT.search(title):
        return text, "", ""
    return without_bold(title), found["owner"].replace("@", "").rstrip("."), found["due"].strip()


def _cut(title: str) -> tuple[str, str]:
    if len(title) <= MAX_NAME:
        return title, ""
    sentence = _SENTENCE_END.match(title, 0, MAX_NAME)
    end = sentence.end() if sentence else MAX_NAME
    return title[:end], title[end:].strip()
