import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.conversations.clerk import consult_clerk
from core.council import new_decisions
from core.council.choices import checked_options, option_named, order_for
from core.council.decision import State
from core.council.keywords import Keywords
from core.council.units import Stance, Tier, Unit
from core.council.vote_input import VoteInput
from core.locales import Refusal
from core.prompts.prompt import ModelKind
from core.prompts.reading import Unreadable
from tests.core.council.deciding import FAIL, TUESDAY, counted, decided, ranked
from tests.core.council.scripted import ScriptedModel

ABC = ("a", "b", "c")
CRITICAL = {"criticality": Tier.CRITICAL}
HEAVY = {"weights": {Unit.CASPER: 3}}


@pytest.mark.parametrize(
    ("replies", "fields", "verdict", "choice", "stances"),
    [
        ((ranked("abc"), ranked("bac"), ranked("cba", "c")), {}, "APPROVE", "b", "++-"),
        ((ranked("abc"), ranked("bca"), ranked("cab")), {}, "REJECT", None, "---"),
        ((ranked("abc"), ranked("abc", ""), ranked("bac", "b")), {}, "REJECT", None, "---"),
        ((ranked("abc"), ranked("abc"), ranked("bac", "b")), CRITICAL, "VETO", "a", "++-"),
        ((ranked("abc"), ranked("abc"), ranked("bac")), CRITICAL | HEAVY, "APPROVE", "a", "+++"),
        ((ranked("abc"), ranked("bca"), ranked("cab")), CRITICAL, "REJECT", None, "---"),
        ((ranked("abc", "a"), ranked("abc", "a"), ranked("c")), HEAVY, "APPROVE", "c", "--+"),
        ((ranked("a"), FAIL, ranked("acb")), {}, "APPROVE", "a", "+-+"),
        ((FAIL, FAIL, FAIL), {}, None, None, "---"),
    ],
)
def test_the_winner_beats_every_other_option_and_is_accepted(
    replies, fields, verdict, choice, stances
):
    decision = decided(*replies, options=ABC, **fields)
    assert (decision.verdict, decision.choice) == (verdict, choice)
    assert "".join("+-"[x.stance is Stance.REJECT] for x in decision.opinions) == stances


rankings = st.builds(
    lambda order, accepted: ranked(order, order[:accepted]), st.permutations(ABC), st.integers(0, 3)
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.tuples(rankings, rankings, rankings), st.permutations(ABC))
def test_the_order_of_units_and_options_changes_nothing(replies, options):
    one, other = decided(*replies, options=ABC), decided(*replies[::-1], options=tuple(options))
    assert (one.verdict, one.choice) == (other.verdict, other.choice)
    assert (one.approvals >= 2) is (one.choice is not None)


def test_a_retry_breaks_the_tie_that_a_failure_left():
    tied = decided(ranked("abc"), FAIL, ranked("bac"), options=ABC)
    assert tied.choice is None and tied.decided_by_failure
    retried = counted(new_decisions.retry(tied, "ann"), ranked("bca"))
    assert (retried.choice, retried.approvals) == ("b", 3)


def test_a_choice_waits_for_every_unit_and_needs_a_ranking():
    assert decided(ranked("abc"), ranked("abc"), options=ABC).verdict is None
    with pytest.raises(Unreadable):
        decided({"stance": "yes", "ranking": ["z"]}, options=ABC)


@pytest.mark.parametrize("count", range(3, 7))
def test_no_two_units_see_the_same_order(count):
    options = tuple("abcdef"[:count])
    orders = {order_for(unit, options) for unit in Unit}
    assert len(orders) == 3 and all(tuple(sorted(order)) == options for order in orders)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("“postgres”.", "Postgres"),
        ("2. Postgres on RDS (managed)", "Postgres on RDS"),
        ("RDS", "Postgres on RDS"),
        ("C++, for its speed", "C++"),
        ("选法兰克福", "法兰克福"),
        ("Cassandra", None),
        ("C or Postgres", None),
        ("", None),
    ],
)
def test_an_option_is_known_by_its_text(said, meant):
    assert option_named(said, ("Postgres", "Postgres on RDS", "C", "C++", "法兰克福")) == meant


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["a"], "wrong_count"),
        (list("abcdefg"), "wrong_count"),
        (["a", " "], "blank"),
        (["a", "b" * 201], "too_long"),
        (["Tea", " ＴＥＡ"], "repeated"),
    ],
)
def test_bad_options_are_refused(options, code):
    with pytest.raises(Refusal, match=f"choice.{code}"):
        checked_options(options)


async def test_the_options_of_an_either_or_become_a_vote_that_the_clerk_cannot_stop():
    model = ScriptedModel({"kind": "either_or", "options": ["tea", "coffee"]})
    result = await consult_clerk(VoteInput("Tea or coffee?"), model)
    stopped = decided(clerk_result=None).with_clerk_result(result, TUESDAY)
    chosen = new_decisions.choose(stopped, "ann", Keywords(None)).with_clerk_result(result, TUESDAY)
    assert stopped.state is State.UNVOTABLE
    assert (chosen.state, chosen.options) == (State.OPEN, ("tea", "coffee"))
    model.kind = ModelKind.EMBEDDED
    assert (await consult_clerk(VoteInput("Milk or juice?"), model)).options == ()
