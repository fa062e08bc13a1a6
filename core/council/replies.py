"""Reading a unit's reply generously: only the stance has to be right."""

import re
from dataclasses import dataclass
from typing import Any

from core.council.opinion import Opinion
from core.council.units import Stance, Unit
from core.council.vote_input import VoteInput
from core.locales import phrase
from core.prompts.prompt import Answer
from core.prompts.reading import Unreadable, read_object

LIST_ITEMS = 5
UNSTATED_CONFIDENCE = 0.5

_STANCES = {
    **dict.fromkeys(("approve", "approved", "yes", "同意", "赞成", "賛成", "承認"), Stance.APPROVE),
    **dict.fromkeys(("reject", "rejected", "no", "不同意", "反对", "反対", "拒否"), Stance.REJECT),
}
_CONFIDENCE_WORDS = {"low": 0.3, "medium": 0.6, "high": 0.9}
_NUMBER = re.compile(r"(-?\d{0,9}\.?\d{1,30}) ?(%?)")


@dataclass(frozen=True)
class AbilityRequest:
    tool: str
    args: dict[str, Any]


def read_reply(answer: Answer, unit: Unit, vote_input: VoteInput) -> Opinion | AbilityRequest:
    """Raises Unreadable if the unit neither took a side nor asked for an ability."""
    reply = _fields_of(read_object(answer))
    if _text(reply.get("action")).lower() == "tool":
        args = reply.get("args")
        return AbilityRequest(_text(reply.get("tool")), args if isinstance(args, dict) else {})
    stance = _STANCES.get(_text(reply.get("stance")).lower().strip(".!。"))
    if stance is None:
        raise Unreadable(phrase("ballot.no_stance"))
    worries = {worry.lower() for worry in _items(reply.get("worries"))}
    return Opinion(
        unit=unit,
        stance=stance,
        confidence=_confidence(reply.get("confidence")),
        reason=_text(reply.get("reason")),
        key_factors=_items(reply.get("keyfactors"))[:LIST_ITEMS],
        risks=_items(reply.get("risks"))[:LIST_ITEMS],
        caveats=_text(reply.get("caveats")),
        worries=tuple(task for task in vote_input.task_ids if task in worries),
    )


def _fields_of(reply: dict[str, Any]) -> dict[str, Any]:
    """Open a wrapper such as `{"reply": {...}}`, and read `key_factors` as `keyFactors`."""
    match list(reply.values()):
        case [dict(inner)]:
            reply = inner
    return {key.strip().lower().replace("_", ""): value for key, value in reply.items()}


def _confidence(value: object) -> float:
    written = _text(value).lower()
    number = _NUMBER.fullmatch(written)
    if number is None:
        return _CONFIDENCE_WORDS.get(written, UNSTATED_CONFIDENCE)
    share = float(number[1])
    if number[2] or share > 10:
        share /= 100
    elif share >= 2:
        share /= 10
    return min(max(share, 0), 1)


def _items(value: object) -> tuple[str, ...]:
    texts = map(_text, value if isinstance(value, list) else [value])
    return tuple(dict.fromkeys(filter(None, texts)))


def _text(value: object) -> str:
    match value:
        case None | bool():
            return ""
        case list():
            return "; ".join(_items(value))
        case dict():
            return ": ".join(_items(list(value.values())))
    return str(value).strip()
