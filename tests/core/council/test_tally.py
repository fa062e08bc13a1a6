from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.council.opinion import Opinion
from core.council.tally import decided_by_failure, settled_verdict
from core.council.units import Stance, Tier, Unit, Verdict
from core.locales import verbatim

APPROVE, REJECT, VETO = Verdict.APPROVE, Verdict.REJECT, Verdict.VETO


def votes(pattern):
    """One character for each unit: y approves, n rejects, x failed, and . is still thinking."""
    return [
        Opinion(
            unit=unit,
            stance=Stance.APPROVE if mark == "y" else Stance.REJECT,
            error=verbatim("down") if mark == "x" else None,
        )
        for unit, mark in zip(Unit, pattern, strict=True)
        if mark != "."
    ]


@pytest.mark.parametrize(
    ("pattern", "normal", "critical"),
    [
        ("yyy", APPROVE, APPROVE),
        ("yyn", APPROVE, VETO),
        ("ynn", REJECT, VETO),
        ("yyx", APPROVE, VETO),
        ("yxx", REJECT, VETO),
        ("xxx", None, None),
        ("...", None, None),
        ("yy.", APPROVE, None),
        ("nn.", REJECT, VETO),
        ("n..", None, VETO),
        ("x..", None, None),
        ("nx.", None, VETO),
        ("xx.", None, None),
    ],
)
def test_the_verdict_of_each_tier(pattern, normal, critical):
    assert settled_verdict(votes(pattern), Tier.NORMAL) is normal
    assert settled_verdict(votes(pattern), Tier.CRITICAL) is critical


def test_weights_count_on_the_normal_tier_alone_and_a_tie_rejects():
    weights = dict(zip(Unit, (0.1, 0.2, 0.3), strict=True))
    assert settled_verdict(votes("yyn"), Tier.NORMAL, weights) is REJECT
    assert settled_verdict(votes("y.y"), Tier.NORMAL, weights) is APPROVE
    assert settled_verdict(votes("nyy"), Tier.CRITICAL, weights | {Unit.MELCHIOR: 0}) is VETO


@pytest.mark.parametrize(
    ("pattern", "tier", "expected"),
    [
        ("ynx", Tier.NORMAL, True),
        ("nnx", Tier.NORMAL, False),
        ("yyx", Tier.NORMAL, False),
        ("yyx", Tier.CRITICAL, True),
        ("ynx", Tier.CRITICAL, False),
    ],
)
def test_failures_decided_it_only_if_their_approval_would_have_turned_it(pattern, tier, expected):
    assert decided_by_failure(votes(pattern), tier) is expected


@given(
    pattern=st.text("ynx.", min_size=3, max_size=3),
    tier=st.sampled_from(Tier),
    weights=st.fixed_dictionaries(dict.fromkeys(Unit, st.floats(0.1, 9))),
)
def test_a_verdict_shown_early_is_never_overturned(pattern, tier, weights):
    early = settled_verdict(votes(pattern), tier, weights)
    endings = product(*("ynx" if mark == "." else mark for mark in pattern))
    finals = {settled_verdict(votes(ending), tier, weights) for ending in endings}
    assert early is None or finals == {early}
