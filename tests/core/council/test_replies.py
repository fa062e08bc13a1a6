import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.council.replies import LIST_ITEMS, read_reply
from core.council.units import Stance, Unit
from core.council.vote_input import VoteInput
from core.prompts.prompt import Answer
from core.prompts.reading import Unreadable

PLAN = VoteInput("Go ahead?", "A plan", task_ids=("copy", "switch"))


def read(**fields):
    return read_reply(Answer(json.dumps({"stance": "yes", **fields}), 0), Unit.CASPER, PLAN)


@pytest.mark.parametrize(
    ("stance", "words"),
    [
        (Stance.APPROVE, ["yes", "approve", " APPROVE ", "Approved.", "同意", "賛成"]),
        (Stance.REJECT, ["No", "reject", "Rejected", "不同意", "反対"]),
    ],
)
def test_a_stance_is_read_however_it_is_written(stance, words):
    assert {read(stance=word).stance for word in words} == {stance}


@pytest.mark.parametrize("stance", ["abstain", "yes and no", "not approved", "", None, 1, {}])
def test_anything_else_is_no_stance(stance):
    with pytest.raises(Unreadable):
        read(stance=stance)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[(0.8, 0.8), ("0.8", 0.8), (85, 0.85), ("85%", 0.85), ("1%", 0.01), (8, 0.8), (1, 1)],
        *[(1.2, 1), (900, 1), (-1, 0), ("High", 0.9), (None, 0.5), ("sure", 0.5)],
    ],
)
def test_confidence_on_any_usual_scale(written, meant):
    assert read(confidence=written).confidence == pytest.approx(meant)


def test_lists_and_texts_may_be_mixed_up():
    result = read(keyFactors="cost", risks=[*"abcdefgh", "", None], caveats=["rain", "snow"])
    assert (result.key_factors, result.caveats) == (("cost",), "rain; snow")
    assert len(result.risks) == LIST_ITEMS


def test_worries_are_kept_to_the_plans_own_tasks():
    assert read(worries=["Switch", "invented", "switch"]).worries == ("switch",)


_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("k"), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["confidence", "reason", "risks", "worries"]), _ANYTHING))
def test_no_minor_field_can_spoil_a_vote(fields):
    assert read(**fields).stance is Stance.APPROVE
