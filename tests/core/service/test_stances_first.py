"""On the embedded model, the verdict does not wait for anybody's reasons."""

import asyncio

import pytest

from bot.views.votes.card import decision_card
from bot.views.votes.opinions import opinion_reply
from bot.views.words import Words
from bot.web.decision_view import decision_view
from core.archive.markdown import opinion_paragraphs
from core.council.decision import State
from core.council.new_decisions import Asked
from core.council.report import decision_json
from core.council.units import Stance, Unit, Verdict
from core.ledger import decisions
from core.llm.model import ModelError
from core.locales import phrase
from core.prompts.prompt import ModelKind
from core.service.events import DecisionChanged
from core.service.public.frames import Cursor, frames_after
from core.service.votes.vote_run import abandon, deliberate
from tests.core.council.scripted import ScriptedModel
from tests.core.service.conftest import by

YES, NO = {"stance": "yes"}, {"stance": "no"}


class Killed(Exception):
    pass


@pytest.fixture
def embed(magi, monkeypatch):
    def embed(*replies):
        model = ScriptedModel(*replies, kind=ModelKind.EMBEDDED)
        monkeypatch.setattr(magi.context.models, "for_unit", lambda unit: model)
        return model

    return embed


async def asked(magi):
    return (await magi.votes.ask(by("alice"), Asked("Adopt a cat?"))).key


async def test_all_stances_come_before_any_reason(magi, embed):
    model = embed(YES, YES, NO, NO | {"reason": "C"}, YES | {"reason": "B"}, YES | {"reason": "M"})
    key, seen = await asked(magi), []

    async def note(tx, event):
        if isinstance(event, DecisionChanged):
            seen.append(event.decision)

    magi.events.subscribers.append(note)
    decision = await deliberate(magi.context, key)

    early = next(each for each in seen if each.verdict)
    assert (early.verdict, early.state) == (Verdict.APPROVE, State.OPEN)
    assert not any(each.reason for each in early.opinions)
    assert "unit-done" not in {frame["type"] for _, frame in frames_after(Cursor(0), [early])}
    assert [(x.reason, x.tokens) for x in decision.opinions] == [("M", 20), ("B", 20), ("C", 20)]
    sides, reasons = model.prompts[:3], model.prompts[:2:-1]
    assert [each.messages for each in sides] == [each.messages for each in reasons]
    assert all(list(each.schema["properties"]) == ["stance"] for each in sides)
    assert [x.schema["properties"]["stance"]["enum"] for x in reasons] == [["yes"], ["yes"], ["no"]]


@pytest.mark.parametrize("second", [ModelError(phrase("note.clerk_slow")), NO, Killed()])
async def test_a_stance_stands_when_its_reasons_do_not_come(magi, embed, second):
    embed(YES, YES, YES, second)
    key = await asked(magi)
    try:
        await deliberate(magi.context, key)
    except Killed:
        await abandon(magi.context, key)
    decision = await deliberate(magi.context, key)
    assert (decision.state, decision.verdict) == (State.DECIDED, Verdict.APPROVE)
    assert [each.stance for each in decision.opinions] == [Stance.APPROVE] * len(Unit)
    assert [note.code for note in decision.notes].count("note.no_reasons") == 1


async def test_a_resumed_vote_asks_only_for_the_reasons(magi, embed):
    embed(NO, NO, NO, Killed())
    key = await asked(magi)
    with pytest.raises(Killed):
        await deliberate(magi.context, key)
    model = embed(NO | {"reason": "Nobody is at home."})
    decision = await deliberate(magi.context, key)
    assert [each.reason for each in decision.opinions] == ["Nobody is at home."] * 3
    assert (decision.verdict, len(model.prompts)) == (Verdict.REJECT, 3)


@pytest.mark.parametrize("ended", [False, True])
async def test_how_a_stance_without_reasons_is_shown(magi, embed, ended):
    embed(YES, YES, YES, Killed())
    key = await asked(magi)
    with pytest.raises(Killed):
        await deliberate(magi.context, key)
    if ended:
        await abandon(magi.context, key)
    async with magi.context.ledger.read() as tx:
        decision = await decisions.get(tx, key)
    opinion, page = decision.opinions[0], decision_view(decision, Words(decision.language))

    assert (opinion.confidence, decision_json(decision)["confidenceAvg"]) == (0, None)
    assert ("writing their reasons" in repr(decision_card(decision))) is not ended
    assert "CONF" not in repr(opinion_reply(decision, opinion))
    assert "0.00" not in "".join(opinion_paragraphs(opinion, decision.language))
    for unit in page["units"]:
        assert (unit["shield"], unit["thinking"], unit["writing"]) == ("APPROVE", False, not ended)
        assert (unit["opinion"] and unit["opinion"]["confidence"]) is None


async def test_the_reasons_do_not_wait_for_a_clerk_that_was_given_up(magi, embed, monkeypatch):
    monkeypatch.setattr("core.service.votes.vote_run.CLERK_GRACE_SECONDS", 0)
    monkeypatch.setattr(
        "core.service.votes.vote_run.consult_clerk", lambda *_: asyncio.Event().wait()
    )
    embed(YES | {"reason": "It purrs."})
    decision = await asyncio.wait_for(deliberate(magi.context, await asked(magi)), 10)
    assert [each.reason for each in decision.opinions] == ["It purrs."] * 3
