import pytest

from core.council import new_decisions
from core.council.keywords import Keywords
from core.council.new_decisions import Asked
from core.council.opinion import Opinion
from core.council.report import decision_json
from core.council.units import Stance, Tier, TierSource, Unit
from core.council.vote_input import ClerkResult, MessageKind
from core.locales import Language, Refusal, verbatim
from core.records import TERMINAL, now

KEYWORDS = Keywords()


def propose(question, **asked):
    return new_decisions.propose(Asked(question, **asked), TERMINAL, "", KEYWORDS, Language.EN)


@pytest.mark.parametrize(
    ("asked", "tier", "source"),
    [
        ({}, Tier.NORMAL, TierSource.DEFAULT),
        ({"context": "It deletes rows."}, Tier.CRITICAL, TierSource.KEYWORD),
        ({"context": "It deletes rows.", "tier": Tier.NORMAL}, Tier.NORMAL, TierSource.EXPLICIT),
        ({"tier": Tier.CRITICAL}, Tier.CRITICAL, TierSource.EXPLICIT),
        ({"label": "[secret]", "tier": Tier.NORMAL}, Tier.CRITICAL, TierSource.KEYWORD),
    ],
)
def test_where_the_tier_comes_from(asked, tier, source):
    new = propose("Run it?", **asked)
    assert (new.criticality, new.criticality_source) == (tier, source)


def test_a_masked_key_is_not_named_as_a_matched_word():
    new = propose("Is [secret] a nice name?")
    assert new.held_secret and new.matched_keywords == ()


def test_the_limits_are_inclusive():
    assert len(propose("q" * 2000, context="c" * 20_000).context) == 20_000
    for question, context in (("q" * 2001, ""), ("q", "c" * 20_001), (" \n", "")):
        with pytest.raises(Refusal):
            propose(question, context=context)


def test_a_sequel_keeps_a_tier_that_the_clerk_raised_but_not_its_objection():
    clerk_result = ClerkResult(kind=MessageKind.OPEN, critical=True, reason=verbatim("it is final"))
    follow_up = new_decisions.insist(
        propose("What now?").with_clerk_result(clerk_result, now()), "bob"
    )
    assert (
        follow_up.criticality is Tier.CRITICAL
        and follow_up.clerk_result.reason == clerk_result.reason
    )
    assert not follow_up.clerk_result.stops_vote


def test_a_closed_vote_is_never_rewritten():
    closed = propose("Run it?").abandoned(verbatim("stopped"), now())
    late = Opinion(unit=Unit.CASPER, stance=Stance.APPROVE)
    assert (
        closed.with_opinion(late, now()).with_clerk_result(ClerkResult(critical=True), now())
        == closed
    )


def test_the_json_has_the_fields_that_we_offer():
    vote = Opinion(unit=Unit.CASPER, stance=Stance.APPROVE, confidence=0.9, reason="Yes.")
    decision = propose("Run it?").but(seq=7).with_opinion(vote, now())
    record = decision_json(decision.abandoned(verbatim("stopped"), now()))
    assert (
        record.items()
        >= {
            "id": "MAGI-DECISION No.0007",
            "criticality": "normal",
            "criticalitySource": "default",
            "matchedKeywords": [],
            "tally": {"approve": 1, "reject": 2},
            "verdict": "REJECT",
            "verdictLabel": "拒否",
            "unanimity": False,
            "confidenceAvg": 0.9,
            "notes": ["The clerk did not check this question, so only the word list did. stopped"],
        }.items()
    )
    assert record.keys() >= {
        "key",
        "seq",
        "createdAt",
        "platform",
        "workspace",
        "channel",
        "elapsedMs",
    }
    failed, _, voted = record["opinions"]
    assert (failed["unit"], failed["error"], failed["reason"]) == ("MELCHIOR-1", "stopped", "")
    assert voted["error"] is None
    assert voted.keys() >= {"key_factors", "risks", "caveats", "latencyMs", "model", "tool_calls"}
