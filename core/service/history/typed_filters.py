"""The history's filters as a person types them, in chat or in the terminal."""

import re
from calendar import monthrange
from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from typing import TypeVar

from core.council.durations import duration_in
from core.council.history import Filters
from core.council.team_notes import TurnedOut
from core.council.units import Verdict
from core.locales import Refusal, phrase
from core.method.dates import tidy_date
from core.records import now
from core.text.folding import normalized

E = TypeVar("E", bound=StrEnum)

_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:年|[-/.年]([0-9][0-9]?)月?)?")
_SHOWN = 40


def filters_in(typed: Mapping[str, str]) -> Filters:
    """Takes the texts by the names of the filters. Raises Refusal."""
    given = {name: " ".join(typed.get(name, "").split()) for name in Filters.model_fields}
    return Filters(
        words=given["words"],
        label=given["label"],
        asker=given["asker"],
        verdict=_one_of(Verdict, given["verdict"]),
        outcome=_one_of(TurnedOut, given["outcome"]),
        since=_days_in(given["since"])[0] if given["since"] else None,
        until=_days_in(given["until"])[1] if given["until"] else None,
    )


def _one_of(kind: type[E], text: str) -> E | None:
    named = {each.lower(): each for each in kind}
    if text and text.lower() not in named:
        raise Refusal(phrase("history.not_one_of", text=text[:_SHOWN], choices=", ".join(named)))
    return named.get(text.lower())


def _days_in(text: str) -> tuple[date, date]:
    """The first and the last day of a year, a month, a date, or the day that was so long ago."""
    try:
        if found := _YEAR_OR_MONTH.fullmatch(normalized(text)):
            year, first, last = int(found[1]), int(found[2] or 1), int(found[2] or 12)
            return date(year, first, 1), date(year, last, monthrange(year, last)[1])
        ago = duration_in(text)
        day = date.fromisoformat(tidy_date(text)) if ago is None else (now() - ago).date()
    except (ValueError, OverflowError):
        raise Refusal(phrase("history.not_a_day", text=text[:_SHOWN])) from None
    return day, day
