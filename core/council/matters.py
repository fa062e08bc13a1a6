"""A matter is a question with all the votes that came of it, such as retries and appeals."""

from collections.abc import Iterable

from core.council.decision import Decision
from core.council.links import Link, Relation


def continued(decision: Decision) -> Link | None:
    """The earlier vote on the same matter. A question that is asked afresh is a new matter."""
    origin = decision.origin
    return origin if origin and origin.relation is not Relation.REPEAT else None


def linked_keys(decision: Decision) -> list[str]:
    """Of the votes on its matter just before and after it."""
    return [link.key for link in (continued(decision), *decision.follow_ups) if link]


def standing_votes(votes: Iterable[Decision]) -> set[str]:
    """The key of the vote that stands for each matter. The review of a plan is no matter.

    It is the one with an outcome, else the one that the team acted on, else the latest verdict.
    """
    matter_of: dict[str, str] = {}
    best: dict[str, Decision] = {}
    for vote in sorted(votes, key=_age):
        earlier = (continued(vote) or vote).key
        matter = matter_of[vote.key] = matter_of.get(earlier, earlier)
        if vote.verdict and not vote.plan:
            best[matter] = max(vote, best.get(matter, vote), key=_weight)
    return {each.key for each in best.values()}


def _age(vote: Decision) -> tuple[float, int]:
    return vote.created_at.timestamp(), vote.seq


def _weight(vote: Decision) -> tuple[bool, bool]:
    return bool(vote.turned_out), bool(vote.team_notes)
