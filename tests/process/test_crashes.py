"""kill -9. Each vote is stopped at its own step, in its own channel, so they share one crash."""

import pytest

from tests.process.people import (
    APPROVED,
    ask,
    ask_for_draft,
    calls,
    card_in,
    drafts_of,
    over_http,
    submit_plan,
    vote,
)
from tests.rig.model import UNITS

pytestmark = pytest.mark.slow


@over_http
async def test_a_vote_a_review_and_a_draft_are_finished_after_a_crash(server, stage, model):
    model.hold("casper", "plan")
    await submit_plan(stage, "plans")
    cards = await vote(stage), await card_in(stage, "plans")
    bob = await ask_for_draft(server, "bob")
    await model.asked("plan")
    await stage.slack.until(lambda: all(card.colours[:2] == APPROVED[:2] for card in cards))

    await server.kill()
    model.release()
    await server.start()
    await stage.seat("alice").repeat()
    await server.settle()

    assert [card.colours for card in (*stage.messages(), *stage.messages("plans"))] == [
        APPROVED
    ] * 2
    assert len(cards[0].thread) == 3 and len(drafts_of(bob)) == 1
    assert calls(model) == [2, 2, 4] and len(model.requests("plan")) == 2


@pytest.mark.parametrize("start", [ask, submit_plan])
async def test_a_crash_before_any_answer_repeats_only_the_calls_in_flight(
    server, stage, model, start
):
    model.hold(*UNITS, "clerk")
    post = stage.slack.fail("chat.postMessage", hold=True)
    await start(stage, "general")
    await post.reached.wait()
    for unit in UNITS:
        await model.asked(unit)
    await server.kill()
    model.release()
    await server.start()
    await server.settle()
    assert [card.colours for card in stage.messages()] == [APPROVED] and calls(model) == [2, 2, 2]


@pytest.mark.parametrize("start", [ask, submit_plan])
async def test_a_crash_at_any_step_of_the_delivery_costs_no_call(server, stage, model, start):
    """Slack holds the verdict's edit or one of the replies, before or after taking it."""
    steps = [("chat.update", 0), *(("chat.postMessage", skip) for skip in range(3))]
    cases = [(*step, taken) for step in steps for taken in (False, True)]
    cards = []
    for number, (method, skip, taken) in enumerate(cases, 1):
        model.hold()
        await start(stage, f"case-{number}")
        cards.append(await card_in(stage, f"case-{number}"))
        await server.settle(open_jobs=number)
        fault = stage.slack.fail(method, skip=skip, taken=taken, hold=True)
        model.release()
        await fault.reached.wait()
        await server.settle(open_jobs=number)

    await server.restart()
    await server.settle()

    for number, (card, (method, _, taken)) in enumerate(zip(cards, cases, strict=True), 1):
        reasons = [reply.headline for reply in card.thread if not reply.files]
        repeated = taken and method == "chat.postMessage"
        assert stage.messages(f"case-{number}") == [card] and card.colours == APPROVED
        assert len(set(reasons)) == 3 and len(reasons) <= 3 + repeated
    assert calls(model) == [len(cases)] * 3


@pytest.mark.parametrize("start", [ask, submit_plan])
async def test_a_card_posted_just_before_a_crash_is_found_again(server, stage, model, start):
    model.hold()
    post = stage.slack.fail("chat.postMessage", taken=True, hold=True)
    await start(stage, "general")
    await post.reached.wait()
    await server.kill()
    model.release()
    await server.start()
    await server.settle()
    assert [card.colours for card in stage.messages()] == [APPROVED]


async def test_a_finished_draft_is_delivered_after_a_crash_and_not_written_again(
    server, stage, model
):
    model.hold("plan")
    bob = await ask_for_draft(server, "bob")
    await stage.slack.until(bob.inbox)
    delivery = stage.slack.fail("response_url", hold=True)
    model.release()
    await delivery.reached.wait()
    await server.restart()
    await server.settle()
    assert len(drafts_of(bob)) == len(model.requests("plan")) == 1
