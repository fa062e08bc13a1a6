"""What the statistics need to know of one decision. It names nobody, and holds nobody's words.

Only what the team did has a known outcome. So a unit is never called right or wrong: its vote is
set beside an outcome only where it was a vote on the very thing that the team did.
"""

from enum import StrEnum
from typing import NamedTuple

from core.council.choices import NoWinner
from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.polls import NO, YES
from core.council.team_notes import TeamNote, TurnedOut
from core.council.units import Stance, Unit, Verdict


class Part(StrEnum):
    """How a unit's vote relates to what the team did."""

    ABSENT = "-"
    """It failed, or has yet to vote."""
    ADVISED = "a"
    """The team did what it advised."""
    WARNED = "w"
    """The team went ahead with something that it had voted against."""
    UNTESTED = "u"
    """The team has recorded nothing, or what the unit wanted was never tried."""


class Digest(NamedTuple):
    """The ledger stores it as a list, so a change of fields takes a migration."""

    verdict: Verdict | None
    stub: bool
    followed: bool | None
    turned_out: TurnedOut | None
    poll_agreed: bool | None
    parts: tuple[Part, ...]
    """In the order of the units."""
    lone_dissenter: Unit | None


def digest_of(decision: Decision) -> Digest:
    note = decision.team_notes[-1] if decision.team_notes else None
    advice = _advice(decision)
    taken = _taken(decision, note) if note else None
    winner = decision.poll and decision.poll.winner
    return Digest(
        verdict=decision.verdict,
        stub=any(each.code == "note.stub" for each in decision.notes),
        followed=taken == advice if taken and advice else None,
        turned_out=decision.turned_out,
        poll_agreed=winner == advice if winner and advice else None,
        parts=tuple(_part(decision, decision.opinion_of(unit), taken) for unit in Unit),
        lone_dissenter=_lone_dissenter(decision),
    )


def tokens_spent(decision: Decision) -> int:
    answers = (each for question in decision.why_questions for each in question.explanations)
    return decision.tokens + sum(each.tokens for each in answers)


_NO_OPTION = "\n"
"""No option can have this text."""


def _advice(decision: Decision) -> str | None:
    """A tie advises nothing, and neither does a verdict that a unit's failure decided."""
    if decision.verdict is None or decision.decided_by_failure:
        return None
    approved = decision.verdict is Verdict.APPROVE
    if not decision.options:
        return YES if approved else NO
    if (count := decision.choice_count) and count.no_winner is NoWinner.TIE:
        return None
    return decision.choice if approved else _NO_OPTION


def _taken(decision: Decision, note: TeamNote) -> str | None:
    """None where the team went ahead with a choice, and did not say with which option."""
    if decision.options:
        return note.option if note.went_ahead else _NO_OPTION
    return YES if note.went_ahead else NO


def _part(decision: Decision, opinion: Opinion | None, taken: str | None) -> Part:
    if opinion is None or opinion.failed:
        return Part.ABSENT
    if decision.options:
        accepted = [each for each in opinion.ranking if each in opinion.acceptable]
        wanted = next(iter((*accepted, *opinion.acceptable)), _NO_OPTION)
        opposed = taken in decision.options and taken not in opinion.acceptable
    else:
        wanted = YES if opinion.stance is Stance.APPROVE else NO
        opposed = taken == YES
    return Part.ADVISED if taken == wanted else Part.WARNED if opposed else Part.UNTESTED


def _lone_dissenter(decision: Decision) -> Unit | None:
    if decision.awaited or decision.failed_units:
        return None
    stances = [each.stance for each in decision.opinions]
    return next((x.unit for x in decision.opinions if stances.count(x.stance) == 1), None)
