import asyncio

import pytest

from core.council.history import Filters
from core.council.team_notes import TeamNote
from core.council.units import Verdict
from core.ledger import counters, decisions, history
from core.ledger.database import Duplicate
from core.ledger.history import Selection
from core.ledger.opening import open_ledger
from tests.core.ledger.storing import HERE, read, store, write

ELSEWHERE = [HERE.but(channel="C2"), HERE.but(workspace="T2"), HERE.but(platform="discord")]
ODD_TEXTS = [
    "nul\0in the middle",
    "'; DROP TABLE decisions; --",
    "100% _sure_ \\ :name $1 ? %(x)s",
    "删除生产库里的旧表？🧑‍🚀 \u202eﬁ\uffff",
    "line\r\nbreak\u2028and\ttab",
]


async def test_two_processes_at_once_give_each_number_once(ledger, settings):
    async with open_ledger(settings) as other:
        stored = await asyncio.gather(*(store(each) for each in [ledger, other] * 15))

    assert sorted(decision.seq for decision in stored) == list(range(1, 31))


async def test_a_workspace_has_one_series_of_numbers_for_all_its_channels(ledger):
    assert [(await store(ledger, scope=scope)).seq for scope in (HERE, *ELSEWHERE)] == [1, 2, 1, 1]


async def test_of_many_copies_of_a_delivery_one_is_stored_and_no_number_is_lost(ledger):
    copies = (store(ledger, delivery="trigger-1") for _ in range(20))
    outcomes = await asyncio.gather(*copies, return_exceptions=True)

    assert sum(isinstance(outcome, Duplicate) for outcome in outcomes) == 19
    assert (await store(ledger, delivery="trigger-2")).seq == 2


async def test_a_decision_is_not_found_from_anywhere_else(ledger):
    decision = await store(ledger, verdict=Verdict.APPROVE)

    assert await read(ledger, decisions.numbered, HERE, 1) == decision
    assert (
        await read(ledger, decisions.same_question, decision.but(question="SHIP  it")) == decision
    )
    for scope in ELSEWHERE:
        assert await read(ledger, decisions.numbered, scope, 1) is None
        assert await read(ledger, decisions.latest, scope) is None
        moved = decision.but(**scope.model_dump())
        assert await read(ledger, decisions.same_question, moved) is None


async def test_changes_from_two_processes_at_once_are_all_kept(ledger, settings):
    key = (await store(ledger)).key

    async def add_note(through, why):
        note = TeamNote(went_ahead=True, why=str(why), by="U1")
        await write(through, decisions.change, key, lambda each: each.with_team_note(note))

    async with open_ledger(settings) as other:
        await asyncio.gather(*(add_note(each, n) for n, each in enumerate([ledger, other] * 10)))

    assert len((await read(ledger, decisions.get, key)).team_notes) == 20


async def test_a_cleared_decision_cannot_be_changed(ledger):
    with pytest.raises(decisions.Missing):
        await write(ledger, decisions.change, "gone", lambda each: each)


async def test_odd_text_comes_back_as_it_was_and_can_be_searched_for(ledger):
    for text in ODD_TEXTS:
        await store(ledger, text, context=text)

    for text in ODD_TEXTS:
        page = await read(ledger, history.older, Selection(HERE, Filters(words=text)), 10)
        assert [(each.question, each.context) for each in page.decisions] == [(text, text)]


async def test_a_counter_starts_again_in_each_period(ledger):
    totals = [await write(ledger, counters.add, "spent", 5, period) for period in (1, 1, 2)]

    assert totals == [5, 10, 5]
    assert [await read(ledger, counters.value_of, "spent", period) for period in (2, 3)] == [5, 0]
