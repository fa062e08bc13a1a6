"""Waits and streams."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.app import open_magi, open_standalone
from bot.settings import load_settings
from core.council.opinion import Opinion
from core.council.units import Unit
from core.ledger import decisions
from core.method.writing import template
from core.records import now
from core.service.caller import Operator
from core.service.public.frames import Cursor, frames_after
from core.service.public.plans import PlanRequest
from core.service.public.votes import VoteRequest
from tests.bot.api.conftest import running
from tests.bot.api.test_routes import ELSEWHERE
from tests.rig.terminal import voted

FRAMES_OF_A_VOTE = 14


async def until_waiting(api, count):
    while api.magi.context.watcher.waiting < count:  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def take(frames, count):
    return [await anext(frames) for _ in range(count)]


async def test_many_waiters_share_their_reads_and_are_woken_by_the_event(api, model, monkeypatch):
    monkeypatch.setattr("core.service.waiting.POLL_SECONDS", 3600)
    reads, by_key = [], decisions.by_key
    monkeypatch.setattr(decisions, "by_key", lambda *args: reads.append(1) or by_key(*args))
    votes = api.magi.program_votes
    model.hold()
    key = (await votes.ask(Operator(), VoteRequest(question="Adopt a cat?"))).id
    waits = asyncio.gather(*(votes.result(Operator(), key, wait=60) for _ in range(100)))
    await until_waiting(api, 100)
    reads.clear()
    model.release()

    assert {each.state for each in await waits} == {"decided"}
    assert len(reads) <= 10


async def test_a_wait_hears_of_what_another_process_does(api, monkeypatch):
    monkeypatch.setattr("core.service.waiting.POLL_SECONDS", 0.02)
    ci = await api.program()
    key = (await ci.post("plan", json={"text": template()})).json()["key"]
    wait = asyncio.create_task(ci.read("plan", id=key, wait=60))
    await until_waiting(api, 1)
    async with open_magi(load_settings()) as other:
        await other.sign_offs.approve(Operator(person="bob"), 1, 1, "Go")

    status = await wait
    assert (status["state"], status["approvals"]) == ("approved", [{"by": "bob", "note": "Go"}])


async def test_a_stop_ends_a_wait_and_the_next_start_answers_it(settings, model):
    model.hold()
    async with running() as api:
        ci = await api.program()
        key = (await ci.post("vote", json={"question": "Adopt a cat?"})).json()["id"]
        wait = asyncio.create_task(ci.read("result", id=key, wait=60))
        await until_waiting(api, 1)
        await api.magi.context.watcher.stop()
        assert (await wait)["state"] == "open"
    model.release()
    async with running() as api:
        assert (await api.client(ci.secret).read("result", id=key, wait=60))["state"] == "decided"


async def test_a_stream_replays_resumes_and_keeps_to_its_channel(api):
    ci, other = await api.program(), await api.program(scope=ELSEWHERE)
    first = await ci.vote()
    async with ci.events() as frames:
        replayed = await take(frames, FRAMES_OF_A_VOTE)
        await other.vote()
        second = await ci.vote("Adopt a dog?")
        live = await take(frames, FRAMES_OF_A_VOTE)
    async with ci.events(after=replayed[5][1]) as frames:
        assert await take(frames, FRAMES_OF_A_VOTE - 6) == replayed[6:]

    kinds = [frame["type"] for frame, _ in replayed]
    assert kinds == ["vote", *["unit"] * 3, *["unit", "unit-delta", "unit-done"] * 3, "verdict"]
    assert replayed[-1][0]["result"] == first
    assert {frame["id"] for frame, _ in live} == {second["key"]}


async def test_revoking_ends_streams_and_waits(api):
    ci = await api.program()
    key = (await ci.post("plan", json={"text": template()})).json()["key"]
    wait = asyncio.create_task(ci.get("plan", params={"id": key, "wait": 60}))
    await until_waiting(api, 1)
    async with ci.events() as frames:
        await take(frames, FRAMES_OF_A_VOTE)
        await api.magi.tokens.revoke(Operator(), "ci")
        assert [each async for each in frames] == []
    assert (await wait).status_code == (await ci.get("events")).status_code == 401


@given(st.permutations([(seq, unit) for seq in (1, 2) for unit in Unit]), st.integers(1, 5))
def test_a_client_that_keeps_reconnecting_gets_each_frame_once(answers, at_a_time):
    ledger, cursor, had = {seq: voted(seq=seq) for seq in (1, 2)}, "0", []

    def read():
        at = Cursor.parse(cursor)
        due = (d for seq, d in ledger.items() if seq > at.last_seq or seq in dict(at.unfinished))
        news = list(frames_after(at, due))[:at_a_time]
        had.extend(repr(frame) for _, frame in news)
        return str(news[-1][0]) if news else cursor

    for seq, unit in answers:
        ledger[seq] = ledger[seq].with_opinion(Opinion(unit=unit, stance="approve"), now())
        cursor = read()
    while cursor != (later := read()):
        cursor = later
    assert cursor == "2" and len(had) == len(set(had)) == 2 * FRAMES_OF_A_VOTE


@pytest.mark.usefixtures("settings")
async def test_with_no_server_votes_run_and_an_unfinished_one_is_closed(model):
    async with open_standalone(load_settings()) as magi:
        accepted = await magi.program_votes.ask(Operator(), VoteRequest(question="Adopt a cat?"))
        assert (await magi.program_votes.result(Operator(), accepted.id, 30)).state == "decided"
        model.hold()
        plan = await magi.program_plans.submit(Operator(), PlanRequest(text=template()))
    async with open_magi(load_settings()) as magi:
        assert (await magi.program_plans.status(Operator(), plan.key)).council.state == "failed"
