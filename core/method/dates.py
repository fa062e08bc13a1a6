"""Due dates. Whatever is not a whole date, such as "Friday", stays as it was typed."""

import re
from datetime import datetime

from core.text.folding import normalized

_LONGEST = 40
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)(\2\d\d(?:\d\d)?)?(?![\d/-]|\.\d)")
_QUANTITY = re.compile(r"\s?(?:h|d|w|hours?|days?|weeks?|months?)\b|\s?[天周日週]")
_YEAR_FIRST = re.compile(r"(\d{4})\s?[年/.-]\s?(\d\d?)\s?[月/.-]\s?(\d\d?)\s?[日号]?")
_WHOLE_DATE = re.compile(r"(?=.*\d{4})[A-Za-z\d ,./-]+")
_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


def tidy_date(due: str) -> str:
    """Write a date that has its year, and only one reading, as 2026-03-10."""
    if len(due) > _LONGEST or is_ambiguous(due):
        return due
    return _iso(normalized(due)) or due


def is_ambiguous(due: str, context: str = "") -> bool:
    """3/4 may be in March or in April, though not in Chinese or Japanese."""
    due = normalized(due)
    found = _DAY_AND_MONTH.search(due)
    if not found or _QUANTITY.match(due, found.end()):
        return False
    if not found[4] and _EAST_ASIAN.search(due + context):
        return False
    first, second = int(found[1]), int(found[3])
    return first != second and 1 <= first <= 12 and 1 <= second <= 12


def is_impossible(due: str) -> bool:
    return _YEAR_FIRST.fullmatch(due) is not None and _iso(due) is None


def _iso(text: str) -> str | None:
    from dateutil import parser

    try:
        if parts := _YEAR_FIRST.fullmatch(text):
            return parser.isoparse("{}-{:0>2}-{:0>2}".format(*parts.groups())).date().isoformat()
        if not _WHOLE_DATE.fullmatch(text):
            return None
        # A part that the text leaves out comes from the default, and so differs.
        defaults = map(datetime.fromisoformat, ("2000-01-01", "2001-03-02"))
        one, other = (parser.parse(text, default=each, ignoretz=True) for each in defaults)
    except (ValueError, OverflowError):
        return None
    return one.date().isoformat() if one == other and not one.hour + one.minute else None
