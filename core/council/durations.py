"""Lengths of time as people type them: 90m, 1h30m, 2 days, 3天."""

import re
from datetime import timedelta

from core.text.folding import normalized

_UNITS = {
    timedelta(seconds=1): "s sec secs second seconds 秒 秒钟",
    timedelta(minutes=1): "m min mins minute minutes 分 分钟 分間",
    timedelta(hours=1): "h hr hrs hour hours 小时 个小时 小時 時間",
    timedelta(days=1): "d day days 天 日 日間",
    timedelta(weeks=1): "w week weeks 周 週 週間",
}
_LENGTH_OF = {name: length for length, names in _UNITS.items() for name in names.split()}
_PART = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?)([^0-9.]+)")
_LONGEST_TEXT = 40


def duration_in(text: str) -> timedelta | None:
    """None unless the whole text is a length of time."""
    if len(text) > _LONGEST_TEXT:
        return None
    packed = re.sub(r"(?<![0-9])\s+|\s+(?![0-9])|後|后", "", normalized(text).lower())
    parts = _PART.findall(packed)
    if not parts or _PART.sub("", packed) or any(unit not in _LENGTH_OF for _, unit in parts):
        return None
    return sum((float(count) * _LENGTH_OF[unit] for count, unit in parts), timedelta())
