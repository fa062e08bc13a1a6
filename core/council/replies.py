"""Reading a unit's reply generously: only the side that it takes has to be right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.council.choices import option_named
from core.council.material import found_in
from core.council.opinion import Fix, Opinion
from core.council.reply_formats import MOST_FIXES, MOST_QUOTES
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
_SEPARATOR = re.compile(r"[>,;，、；\n]")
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
    opinion = _side(reply, unit, vote_input.options).but(
        confidence=_confidence(reply.get("confidence")),
        analysis=_text(reply.get("analysis")),
        headline=_text(reply.get("headline")),
        next_step=_text(reply.get("nextstep")),
        quotes=found_in(vote_input, _items(reply.get("quotes")))[:MOST_QUOTES],
        findings=_items(reply.get("findings")),
        steps=_items(reply.get("steps")),
        fixes=_fixes(reply.get("fixes"), vote_input.task_ids),
    )
    return _with_short_fields(opinion, reply, vote_input.task_ids)


def stance_named(word: object) -> Stance | None:
    return _STANCES.get(_text(word).lower().strip(".!。"))


def _side(reply: dict[str, Any], unit: Unit, options: Sequence[str]) -> Opinion:
    if not options:
        if (stance := stance_named(reply.get("stance"))) is None:
            raise Unreadable(phrase("ballot.no_stance"))
        return Opinion(unit=unit, stance=stance)
    acceptable = _options(reply.get("acceptable"), options)
    ranking = _options(reply.get("ranking"), options) or acceptable
    if not ranking:
        raise Unreadable(phrase("ballot.no_ranking"))
    if reply.get("acceptable") is None:
        acceptable = ranking[:1]
    # The count sets the stance, once it knows the winner.
    stance = Stance.APPROVE if acceptable else Stance.REJECT
    return Opinion(unit=unit, stance=stance, ranking=ranking, acceptable=acceptable)


def _with_short_fields(opinion: Opinion, reply: dict[str, Any], task_ids: Sequence[str]) -> Opinion:
    """Every opinion has these. Where the reply lacks them, they come from its working."""
    worries = {worry.lower() for worry in _items(reply.get("worries"))}
    worries |= {fix.task for fix in opinion.fixes}
    objections = opinion.findings if opinion.stance is Stance.REJECT else ()
    risks = _items(reply.get("risks")) or tuple(fix.flaw for fix in opinion.fixes) or objections
    reasons = (_text(reply.get("reason")), opinion.headline, *opinion.findings, opinion.analysis)
    return opinion.but(
        reason=next(filter(None, reasons), ""),
        key_factors=(_items(reply.get("keyfactors")) or opinion.findings)[:LIST_ITEMS],
        risks=risks[:LIST_ITEMS],
        caveats=_text(reply.get("caveats")) or opinion.next_step,
        worries=tuple(task for task in task_ids if task in worries),
    )


def _options(value: object, options: Sequence[str]) -> tuple[str, ...]:
    if isinstance(value, str) and option_named(value, options) is None:
        value = _SEPARATOR.split(value)
    named = (option_named(text, options) for text in _items(value))
    return tuple(dict.fromkeys(filter(None, named)))


def _fixes(value: object, task_ids: Sequence[str]) -> tuple[Fix, ...]:
    """Those that name a task of the plan."""
    listed = value if isinstance(value, list) else [value]
    fixes = (
        Fix(task=task, flaw=_text(each.get("flaw")), fix=_text(each.get("fix")))
        for each in listed
        if isinstance(each, dict) and (task := _text(each.get("task")).lower()) in task_ids
    )
    return tuple(fix for fix in fixes if fix.flaw and fix.fix)[:MOST_FIXES]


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
