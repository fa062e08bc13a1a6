import asyncio
import io
import json
from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prometheus_client import generate_latest
from rich.console import Console

from bot.cli.vote_screens import in_full
from bot.views.home import home_card
from bot.views.votes.card import decision_card
from bot.views.words import Words
from core.council.citations import retold
from core.council.decision import State
from core.council.durations import duration_in
from core.council.history import Filters
from core.council.new_decisions import Asked
from core.council.polls import PollTerms
from core.council.team_notes import TurnedOut
from core.ledger import jobs, polls, retention
from core.locales import Language, Refusal
from core.records import now
from core.service.caller import Operator
from core.service.errors import Conflict, NotFound
from core.service.public.frames import Cursor, frames_after
from core.service.votes.outcomes import day_in
from tests.bot.contract import CATALOGUE
from tests.core.service.conftest import CHANNEL, by, work
from tests.rig.model import UNITS

YES, NO = 0, 1


async def poll(magi, question="Adopt a cat?", **terms):
    started = await magi.votes.ask(by("alice"), Asked(question, poll=PollTerms(**terms)))
    await work(magi)
    return started


async def exported(magi, readable=False):
    return "".join([line async for line in magi.transfer.export(Operator(), readable=readable)])


async def move(magi, export):
    """Empty the ledger, and import the export."""
    await magi.history.clear(by("ada"), await magi.history.plan_clearing(by("ada")))
    async with magi.ledger.write() as tx:
        await jobs.take_due(tx, ["slack"], now() + timedelta(days=999))
    await magi.transfer.load(Operator(), io.BytesIO(export.encode()), "", "")


async def scheduled(magi):
    async with magi.ledger.write() as tx:
        return [job.kind for job in await jobs.take_due(tx, ["slack"], now() + timedelta(days=99))]


async def everything_readable(magi):
    decision = await magi.history.show(by("bob"), 1)
    own, _ = await magi.history.own(by("alice"), 10)
    return {
        "record": decision.model_dump_json(),
        "card": decision_card(decision),
        "terminal": Console(width=200).render_lines(in_full(decision)),
        "search": await magi.history.page(by("bob"), Filters(words="cat"), 10),
        "home": home_card(CATALOGUE, own, [], Words(Language.EN)),
        "citation": retold(decision),
        "chat export": await magi.exports.document(by("bob"), readable=False),
        "readable export": await magi.exports.document(by("bob"), readable=True),
        "result": await magi.program_votes.result(by("bob"), "1"),
        "history": await magi.program_votes.history(by("bob")),
        "stream": [*frames_after(Cursor(0), [decision])],
        "metrics": generate_latest(magi.context.metrics.registry).upper(),
    }


async def test_nothing_tells_of_the_council_or_of_a_vote_before_the_close(magi):
    await poll(magi)
    await magi.polls.vote(by("bob"), 1, NO)
    await magi.polls.give_reason(by("bob"), 1, "Allergies")
    await work(magi)

    readable = await everything_readable(magi)
    secrets = ("APPROVE", "The reason of", "Allergies", "bob")
    assert [(at, word) for at in readable for word in secrets if word in str(readable[at])] == []
    assert (await magi.program_votes.result(by("bob"), "1")).poll.voters == 1

    await magi.polls.close(by("alice"), 1)
    readable = await everything_readable(magi)
    assert [at for at in readable if "APPROVE" not in str(readable[at])] == []
    assert (await magi.program_votes.result(by("bob"), "1")).poll.counts == {"yes": 0, "no": 1}


async def test_a_repeated_question_links_to_no_verdict_while_a_poll_is_open(magi):
    await magi.votes.ask(by("bob"), Asked("Adopt a cat?"))
    await work(magi)
    assert (await poll(magi)).origin is None
    assert (await magi.votes.ask(by("bob"), Asked("Adopt a cat?"))).origin.seq == 1

    assert (await magi.polls.close(by("alice"), 2)).origin.seq == 1


async def test_a_poll_that_closes_before_the_council_is_done_still_gets_its_verdict(magi):
    await magi.votes.ask(by("alice"), Asked("Adopt a cat?", poll=PollTerms()))
    await magi.polls.vote(by("bob"), 1, NO)
    await magi.polls.close(by("ada"), 1)
    await work(magi)

    decision = await magi.history.show(by("bob"), 1)
    assert (decision.verdict, decision.poll.winner) == ("APPROVE", "no")


async def test_of_200_votes_at_once_each_is_counted_or_refused_as_late(magi):
    await poll(magi)
    await asyncio.gather(*(magi.polls.vote(by(f"p{n}"), 1, n % 2) for n in range(200)))
    late = [magi.polls.vote(by(f"late{n}"), 1, NO) for n in range(10)]
    late.insert(5, magi.polls.close(by("alice"), 1))
    refused = [
        x for x in await asyncio.gather(*late, return_exceptions=True) if type(x) is Conflict
    ]

    closed = (await magi.history.show(by("bob"), 1)).poll
    assert closed.counts(()) == {"yes": 100, "no": 110 - len(refused)}


@pytest.mark.parametrize("anonymous", [False, True])
async def test_an_open_poll_survives_export_and_import(magi, anonymous):
    await poll(magi, anonymous=anonymous)
    await magi.polls.vote(by("bob"), 1, NO)
    await magi.polls.give_reason(by("bob"), 1, "Allergies")
    await work(magi)
    export = await exported(magi)
    await move(magi, export)

    assert await exported(magi) == export
    assert await scheduled(magi) == ["close-poll"]
    assert (await magi.history.show(by("bob"), 1)).verdict is None
    if anonymous:
        with pytest.raises(Conflict, match="unchangeable"):
            await magi.polls.vote(by("bob"), 1, YES)
    else:
        await magi.polls.vote(by("bob"), 1, NO)
    await magi.polls.vote(by("eve"), 1, YES)
    closed = await magi.polls.close(by("alice"), 1)
    assert (closed.verdict, closed.poll.counts(())) == ("APPROVE", {"yes": 1, "no": 1})
    for text in (export, await exported(magi), await exported(magi, readable=True)):
        assert "Allergies" in text
        assert ("bob" in text) is not anonymous


async def test_a_channel_s_export_of_an_open_poll_imports_without_the_council(magi):
    started = await poll(magi)
    await magi.polls.vote(by("bob"), 1, NO)
    await work(magi)
    await move(magi, (await magi.exports.document(by("bob"), readable=False))[0].decode())

    async with magi.ledger.read() as tx:
        assert await polls.count_votes(tx, started.key) == 0
    assert (await magi.polls.close(by("alice"), 1)).state is State.FAILED


async def test_retention_spares_a_poll_until_it_has_closed(magi):
    await poll(magi)
    assert not await retention.expire(magi.ledger, now() + timedelta(days=1))
    await magi.polls.close(by("alice"), 1)
    assert await retention.expire(magi.ledger, now() + timedelta(days=1)) == {"decisions": 1}


async def test_an_outcome_and_its_day_survive_export_and_are_retold(magi, model):
    model.answers(**{unit: {"ranking": ["Cat", "Dog"], "acceptable": ["Cat"]} for unit in UNITS})
    await magi.votes.ask(by("alice"), Asked("Which pet?", options=("Cat", "Dog")))
    await work(magi)
    await magi.votes.record(by("bob"), 1, True, "Walks", option=1, look_back=day_in("2w"))
    await move(magi, await exported(magi))
    assert await scheduled(magi) == ["look-back"]

    direct = CHANNEL.but(channel="D1")
    for stranger in (by("alice", direct), by("bob", direct.but(platform="discord"))):
        with pytest.raises(NotFound):
            await magi.outcomes.answer(stranger, "T1", 1, TurnedOut.WELL)
    await magi.outcomes.answer(by("bob", direct), "T1", 1, TurnedOut.BADLY)
    await move(magi, export := await exported(magi))

    assert json.loads(export.splitlines()[0])["teamNotes"][0]["turnedOut"] == "badly"
    assert await scheduled(magi) == []
    told = retold(await magi.history.show(by("bob"), 1))
    assert 'took the option "Dog": Walks It turned out: badly.' in told


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        *[("2h", 120), ("1H 30m", 90), ("1.5 hours", 90), ("120s", 2), ("３天", 4320)],
        *[("2時間後", 120), ("1w", 10080)],
        *[(text, None) for text in ("", "2", "h", "-1h", "2 months", "1 2h", "friday", "1..2h")],
    ],
)
def test_a_length_of_time(text, minutes):
    assert duration_in(text) == (minutes and timedelta(minutes=minutes))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("0123456789. /-smhdw年月日²٣", max_size=14))
def test_any_typed_time_is_read_or_refused(text):
    with suppress(Refusal):
        assert timedelta() < PollTerms.typed(text, anonymous=False).lasts <= timedelta(days=30)
    with suppress(Refusal):
        assert (day_in(text) or now().date()) >= now().date() - timedelta(days=1)


@pytest.mark.parametrize("until", ["0s", "31d", "999999w", "soon"])
def test_a_poll_s_length_is_bounded(until):
    with pytest.raises(Refusal, match="bad_length"):
        PollTerms.typed(until, anonymous=False)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        *[("3/4/2031", "ambiguous"), ("Friday", "unread"), ("2031-02-30", "unread")],
        *[("2020-01-01", "out_of_range"), ("999999w", "out_of_range")],
    ],
)
def test_a_day_that_cannot_be_meant_is_refused(text, problem):
    with pytest.raises(Refusal, match=problem):
        day_in(text)
