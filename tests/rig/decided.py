"""Finished decisions, made without a vote."""

from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.team_notes import TeamNote
from core.council.units import Unit
from core.council.vote_input import ClerkResult
from core.locales import verbatim
from core.records import TERMINAL, now

_VOTES = {
    "y": {"stance": "approve", "reason": "It is cheap."},
    "n": {"stance": "reject", "reason": "It is risky."},
    "!": {"stance": "reject", "error": verbatim("It timed out.")},
}


def decided(votes, **note):
    """`votes` has y, n or ! (failed) for each unit, and `note` is what the team recorded."""
    return _counted([_VOTES[each] for each in votes], (), note)


def chosen(*accepted, **note):
    """A choice among A, B and C. Each unit's letters are what it accepts, best first."""
    votes = [_VOTES["n"] | {"ranking": tuple(x), "acceptable": tuple(x)} for x in accepted]
    return _counted(votes, tuple("ABC"), note and {"went_ahead": True} | note)


def _counted(votes, options, note):
    asked = {"question": "Go?", "options": options, "clerk_result": ClerkResult()}
    decision = Decision(**TERMINAL.model_dump(), **asked)
    for unit, vote in zip(Unit, votes, strict=True):
        decision = decision.with_opinion(Opinion(unit=unit, tokens=100, **vote), now())
    return decision.with_team_note(TeamNote(why="So.", by="U1", **note)) if note else decision
