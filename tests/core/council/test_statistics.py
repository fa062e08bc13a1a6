from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.council.digest import digest_of
from core.council.links import Relation
from core.council.matters import standing_votes
from core.council.polls import Poll, TeamVote
from core.council.statistics import Counts, statistics_of
from core.council.units import Unit, Verdict
from core.records import now
from tests.rig.decided import chosen, decided

START = now()


@pytest.mark.parametrize(
    ("decision", "followed", "parts", "lone"),
    [
        (decided("yyn"), None, "uuu", Unit.CASPER),
        (decided("yyn", went_ahead=True), True, "aaw", Unit.CASPER),
        (decided("yyn", went_ahead=False), False, "uua", Unit.CASPER),
        (decided("nnn", went_ahead=True), False, "www", None),
        (decided("ynn", went_ahead=False), True, "uaa", Unit.MELCHIOR),
        (decided("yn!", went_ahead=True), None, "aw-", None),
        (chosen("AB", "A", "BA", option="A"), True, "aau", None),
        (chosen("AB", "A", "BA", option="B"), False, "uwa", None),
        (chosen("A", "A", "", went_ahead=False), False, "uua", Unit.CASPER),
        (chosen("A", "A", "B", went_ahead=True), None, "uuu", Unit.CASPER),
        (chosen("A", "B", "C", option="C"), None, "wwa", None),
    ],
)
def test_a_vote_is_set_only_beside_what_the_team_did(decision, followed, parts, lone):
    digest = digest_of(decision)
    assert (digest.followed, "".join(digest.parts), digest.lone_dissenter) == (
        followed,
        parts,
        lone,
    )


@pytest.mark.parametrize(("answers", "agreed"), [("yes", True), ("no", False), ("yes no", None)])
def test_a_poll_agrees_only_if_it_has_a_winner(answers, agreed):
    votes = tuple(TeamVote(answer=each) for each in answers.split())
    poll = Poll(closes_at=now(), closed_at=now(), votes=votes)
    assert digest_of(decided("yyy").but(poll=poll)).poll_agreed is agreed


@pytest.mark.parametrize("count", [9, 10])
def test_fewer_than_ten_outcomes_are_too_few(count):
    ignored = digest_of(decided("yyn", went_ahead=True, turned_out="badly"))
    found = statistics_of(Counts(Counter({ignored: count, digest_of(decided("yyy")): 50})))
    casper = found.units[2]
    assert found.too_early is (count < 10)
    assert (found.followed.count, found.followed.of, found.when_followed.badly) == (count,) * 3
    assert (casper.warned_alone.badly, casper.advised.total) == (count, 0)
    assert (casper.lone_dissents.count, casper.lone_dissents.of) == (count, count + 50)


def test_the_votes_on_one_matter_count_once():
    acted_on = decided("nnn", went_ahead=False, turned_out="well")
    kinds = [acted_on, *map(decided, ("yyy", "yyy", "nnn", "yyy")), acted_on, decided("!!!")]
    votes = {
        seq: each.but(key=str(seq), seq=seq, created_at=START) for seq, each in enumerate(kinds)
    }
    for seq, earlier in {1: 0, 2: 0, 5: 2, 4: 3, 6: 4}.items():
        votes[seq] = votes[seq].but(origin=votes[earlier].link(Relation.APPEAL))
    again = decided("yyy").but(key="again", origin=votes[0].link(Relation.REPEAT))
    assert standing_votes([again, *votes.values()]) == {"5", "4", "again"}


@given(st.lists(st.dates(), min_size=1, max_size=4), st.sampled_from([0, 100, 3000]))
def test_periods_end_at_the_latest_decision_and_lose_none_since_their_start(days, span):
    days += [date.fromordinal(max(1, max(days).toordinal() - span))]
    found = statistics_of(Counts(days=Counter((day, Verdict.VETO) for day in days)))
    first, last = found.over_time[0], found.over_time[-1]
    assert sum(each.veto for each in found.over_time) == sum(day >= first.start for day in days)
    assert last.veto and max(days) - last.start < timedelta(days=31)
