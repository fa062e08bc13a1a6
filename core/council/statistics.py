"""The track record of a channel or a workspace, counted from the digests of its decisions."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from statistics import median
from typing import Literal

from pydantic import ConfigDict

from core.council.digest import Digest, Part
from core.council.team_notes import TurnedOut
from core.council.units import Unit, Verdict
from core.records import Record

FEWEST_OUTCOMES = 10

_MOST_WEEKS, _MOST_MONTHS = 26, 120

PeriodName = Literal["week", "month"]


class _Figures(Record):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Share(_Figures):
    count: int
    of: int


class OutcomeCounts(_Figures):
    well: int
    mixed: int
    badly: int

    @property
    def total(self) -> int:
        return self.well + self.mixed + self.badly


class VerdictCounts(_Figures):
    approve: int
    reject: int
    veto: int

    @property
    def total(self) -> int:
        return self.approve + self.reject + self.veto


class Period(VerdictCounts):
    start: date
    """Its first day, in UTC. A week starts on Monday."""


class UnitRecord(_Figures):
    unit: Unit
    advised: OutcomeCounts
    """Where the team did what the unit advised."""
    warned: OutcomeCounts
    """Where the team went ahead with something that the unit had voted against."""
    lone_dissents: Share
    """Of the decisions in which all three units voted."""
    warned_alone: OutcomeCounts
    """Those of `warned` in which it was the lone dissenter."""


class SignOffTime(_Figures):
    signed_off: Share
    """Of all plans."""
    median_seconds: int | None
    """From a plan's first posting until it was signed off."""


class Statistics(_Figures):
    decisions: int
    """The matters that have a verdict. A retry or an appeal belongs to the matter before it."""
    votes: int
    """Every vote, with retries, appeals, reviews of plans and those without a verdict."""
    stub_decisions: int
    """Those of `decisions` that the stub model made, which are no judgement."""
    verdicts: VerdictCounts
    period: PeriodName
    over_time: tuple[Period, ...]
    """Oldest first, up to the latest decision."""
    followed: Share
    """Of the decisions in which the council gave advice and the team recorded what it did."""
    polls_agreed: Share
    """Of the closed polls that had a winner, those in which it was the council's advice."""
    outcomes: OutcomeCounts
    too_early: bool
    """There are fewer than ten outcomes, so nothing should be concluded from them."""
    when_followed: OutcomeCounts
    when_not_followed: OutcomeCounts
    units: tuple[UnitRecord, ...]
    sign_off: SignOffTime
    tokens: int
    """Spent on all of `votes`, and on questions about them."""


@dataclass
class Counts:
    """What the ledger has counted. `digests` and `days` hold one vote for each matter."""

    digests: Counter[Digest] = field(default_factory=Counter)
    days: Counter[tuple[date, Verdict]] = field(default_factory=Counter)
    votes: int = 0
    tokens: int = 0
    sign_off_seconds: list[int | None] = field(default_factory=list)
    """For each plan. None where it is not signed off."""


def statistics_of(counts: Counts) -> Statistics:
    matters = counts.digests
    period, over_time = _over_time(counts.days)
    outcomes = _outcomes(matters, lambda each: True)
    verdicts = {
        verdict.lower(): sum(n for each, n in matters.items() if each.verdict is verdict)
        for verdict in Verdict
    }
    return Statistics(
        decisions=matters.total(),
        votes=counts.votes,
        stub_decisions=_share(matters, lambda each: each.stub).count,
        verdicts=VerdictCounts(**verdicts),
        period=period,
        over_time=over_time,
        followed=_share(matters, lambda each: each.followed),
        polls_agreed=_share(matters, lambda each: each.poll_agreed),
        outcomes=outcomes,
        too_early=outcomes.total < FEWEST_OUTCOMES,
        when_followed=_outcomes(matters, lambda each: each.followed is True),
        when_not_followed=_outcomes(matters, lambda each: each.followed is False),
        units=tuple(_record(matters, unit) for unit in Unit),
        sign_off=_sign_off_time(counts.sign_off_seconds),
        tokens=counts.tokens,
    )


def _share(matters: Counter[Digest], holds: Callable[[Digest], bool | None]) -> Share:
    """`holds` gives None for a matter of which the question cannot be asked."""
    answers: Counter[bool | None] = Counter()
    for digest, count in matters.items():
        answers[holds(digest)] += count
    return Share(count=answers[True], of=answers[True] + answers[False])


def _outcomes(matters: Counter[Digest], among: Callable[[Digest], bool]) -> OutcomeCounts:
    counts = dict.fromkeys(map(str, TurnedOut), 0)
    for digest, count in matters.items():
        if digest.turned_out and among(digest):
            counts[digest.turned_out] += count
    return OutcomeCounts(**counts)


def _record(matters: Counter[Digest], unit: Unit) -> UnitRecord:
    place = list(Unit).index(unit)

    def alone(digest: Digest) -> bool | None:
        return None if Part.ABSENT in digest.parts else digest.lone_dissenter is unit

    def warned(digest: Digest) -> bool:
        return digest.parts[place] is Part.WARNED

    return UnitRecord(
        unit=unit,
        advised=_outcomes(matters, lambda each: each.parts[place] is Part.ADVISED),
        warned=_outcomes(matters, warned),
        lone_dissents=_share(matters, alone),
        warned_alone=_outcomes(matters, lambda each: warned(each) and bool(alone(each))),
    )


def _sign_off_time(plans: Sequence[int | None]) -> SignOffTime:
    times = [seconds for seconds in plans if seconds is not None]
    return SignOffTime(
        signed_off=Share(count=len(times), of=len(plans)),
        median_seconds=round(median(times)) if times else None,
    )


def _over_time(days: Counter[tuple[date, Verdict]]) -> tuple[PeriodName, tuple[Period, ...]]:
    """By the week while the history is short. A period without decisions is there too."""
    if not days:
        return "week", ()
    first, last = min(days)[0], max(days)[0]
    weekly = last - first < timedelta(weeks=_MOST_WEEKS - 1)

    def start_of(day: date) -> date:
        return day - timedelta(days=day.weekday()) if weekly else day.replace(day=1)

    counts: Counter[tuple[date, Verdict]] = Counter()
    for (day, verdict), count in days.items():
        counts[start_of(day), verdict] += count
    starts = [start_of(last)]
    while starts[-1] > first and len(starts) < _MOST_MONTHS:
        starts.append(start_of(starts[-1] - timedelta(days=1)))
    return "week" if weekly else "month", tuple(
        Period(start=start, **{verdict.lower(): counts[start, verdict] for verdict in Verdict})
        for start in reversed(starts)
    )
