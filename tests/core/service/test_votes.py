import asyncio

import pytest

from core.council.decision import State
from core.council.new_decisions import Asked
from core.council.personas import PersonaSet, built_in
from core.council.units import Unit
from core.service.errors import Conflict, Duplicate, Forbidden, NotFound, OverLimit
from core.service.personas import PersonaConflict
from tests.core.service.conftest import CHANNEL, by, work
from tests.rig.model import error

QUESTION = Asked("Should standup move to 10:15?", context="Only members may read this.")
KEY = "ghp_" + "a1B2c3D4" * 5


async def decided(magi, asker="alice"):
    seq = (await magi.votes.ask(by(asker), QUESTION)).seq
    await work(magi)
    return await magi.votes.find(by(asker), seq)


async def test_a_question_is_masked_stored_and_reported_in_one_transaction(magi):
    async def failing(tx, event):
        raise RuntimeError

    magi.events.subscribers.append(failing)
    with pytest.raises(RuntimeError):
        await magi.votes.ask(by("alice"), QUESTION)
    assert magi.context.queue.jobs == []

    magi.events.subscribers.clear()
    decision = await magi.votes.ask(caller := by("alice"), Asked("Use it?", context=KEY))
    assert (decision.seq, decision.context, caller.leaked_by) == (1, "[secret]", {"alice"})


@pytest.mark.parametrize(
    "write",
    [
        lambda magi, caller: magi.votes.ask(caller, QUESTION),
        lambda magi, caller: magi.votes.appeal(caller, 1, "Term has ended.", critical=False),
        lambda magi, caller: magi.votes.record(caller, 1, True, "It suits us."),
        lambda magi, caller: magi.personas.edit(caller, "casper", "channel", "A poet.", None),
        lambda magi, caller: magi.drafts.begin(caller, "Move billing", is_document=False),
    ],
)
async def test_a_request_that_arrives_twice_at_once_is_carried_out_once(magi, write):
    await decided(magi)
    twice = (write(magi, by("ada", idempotency_key="same")) for _ in range(2))
    results = await asyncio.gather(*twice, return_exceptions=True)
    assert [type(each) for each in results if isinstance(each, Exception)] == [Duplicate]


async def test_a_guest_inherits_no_context_that_they_may_not_read(magi, model):
    model.answers(casper=error(401, "Bad key"))
    await decided(magi)
    model.answers(clerk={"kind": "either_or", "suggestions": ["At ten?", "At noon?"]})
    assert (await decided(magi)).state is State.UNVOTABLE
    for attempt in (
        magi.votes.find(by("gus"), 1),
        magi.votes.appeal(by("gus"), 1, "Show me.", critical=False),
        magi.votes.retry(by("gus"), 1),
        magi.votes.insist(by("gus"), 2),
        magi.votes.reword(by("gus"), 2, "At ten?"),
        magi.votes.take_suggestion(by("gus"), 2, 0),
    ):
        with pytest.raises(Forbidden):
            await attempt
    own = await decided(magi, "gus")
    assert (await magi.votes.insist(by("gus"), own.seq)).origin.seq == own.seq


@pytest.mark.parametrize("magi", [{"person_hourly_limit": 1}], indirect=True)
async def test_each_refusal_has_its_type(magi):
    await decided(magi)
    for kind, attempt in (
        (OverLimit, magi.votes.ask(by("alice"), QUESTION)),
        (NotFound, magi.votes.find(by("alice", CHANNEL.but(channel="C2")), 1)),
        (Conflict, magi.votes.retry(by("bob"), 1)),
        (Forbidden, magi.history.plan_clearing(by("bob"))),
    ):
        with pytest.raises(kind):
            await attempt


async def test_a_vote_uses_the_personas_that_it_recorded(magi, model):
    await magi.votes.ask(by("alice"), QUESTION)
    await magi.personas.edit(by("ada"), "casper", "channel", "# CASPER-3: Poet\n\nRhyme.", None)
    await work(magi)
    decision = await magi.votes.find(by("alice"), 1)
    recorded = built_in("casper").fingerprint
    assert "Rhyme" not in str(model.requests("casper"))
    assert decision.opinions[2].persona == recorded
    assert decision.persona_hashes["casper"] == recorded.sha256


async def test_a_reset_does_not_undo_an_edit_that_its_admin_has_not_seen(magi):
    await magi.personas.edit(by("ada"), "casper", "channel", "A poet.", 0)
    await magi.personas.edit(by("ada"), "casper", "channel", "An auditor.", 1)
    for attempt in (
        magi.personas.reset(by("ada"), "casper", "channel", 1),
        magi.personas.restore(by("ada"), "casper", "channel", 1, 1),
    ):
        with pytest.raises(PersonaConflict):
            await attempt
    assert (await magi.personas.active(by("bob"))).personas["casper"].text == "An auditor."
    assert await magi.personas.reset(by("ada"), "casper", "channel", 2)


@pytest.mark.parametrize("magi", [{"workspace_daily_token_budget": 1}], indirect=True)
async def test_a_workspace_spends_only_its_own_budget(magi):
    await decided(magi)
    with pytest.raises(OverLimit, match="workspace_budget"):
        await magi.votes.ask(by("bob"), QUESTION)
    assert await magi.votes.ask(by("bob", CHANNEL.but(workspace="T2")), QUESTION)


@pytest.mark.parametrize("voter", ["classic", "workplace", "edited", "file"])
async def test_a_unit_explains_its_vote_as_the_persona_that_cast_it(magi, model, voter, tmp_path):
    text = "# CASPER-3: Poet\n\nRhyme."
    if voter == "edited":
        await magi.personas.edit(by("ada"), "casper", "workspace", text, None)
    elif voter == "file":
        (tmp_path / "casper.md").write_text(text)
        magi.context.settings = magi.context.settings.model_copy(update={"personas_dir": tmp_path})
    else:
        await magi.personas.choose_set(by("ada"), voter, "channel")
        text = built_in("casper", PersonaSet(voter)).text
    await decided(magi)
    await magi.personas.edit(by("ada"), "casper", "channel", "# CASPER-3: Auditor", None)
    model.forget_requests()
    await magi.why.ask(by("bob"), 1, "Why?", Unit.CASPER)
    await work(magi)
    [asked] = model.requests("why")
    assert asked["messages"][0]["content"].startswith(text.splitlines()[0])
