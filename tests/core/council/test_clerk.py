import pytest

from core.council.clerk import MAX_SUGGESTIONS, clerk_prompt, consult_clerk
from core.council.matter import Matter, MessageKind, Ruling
from core.llm.model import ModelError, ModelKind
from core.llm.stub import StubModel
from core.locales import Language, phrase
from tests.core.council.scripted import ScriptedModel
from tests.rig.model import opinion, strict_problems

TEA = Matter("Tea or coffee?")


async def ruling_on(reply):
    return await consult_clerk(TEA, ScriptedModel(reply))


async def test_an_either_or_is_stopped_with_a_question_for_each_option():
    ruling = await ruling_on({"kind": "Either-Or", "suggestions": ["Tea?", " Coffee?\n", "Tea?"]})
    assert (ruling.kind, ruling.stops_vote) == (MessageKind.EITHER_OR, True)
    assert (ruling.suggestions, ruling.tokens) == (("Tea?", "Coffee?"), 10)


async def test_only_a_few_usable_suggestions_are_kept():
    offered = ["", 7, None, "long " * 100, *(f"Option {n}?" for n in range(9))]
    ruling = await ruling_on({"kind": "open", "suggestions": offered})
    assert ruling.suggestions == tuple(f"Option {n}?" for n in range(MAX_SUGGESTIONS))


@pytest.mark.parametrize(("stakes", "code"), [("money", "clerk.money"), ("none", "clerk.grave")])
async def test_a_critical_matter_has_a_reason_in_every_language(stakes, code):
    ruling = await ruling_on({"kind": "yes_no", "critical": True, "stakes": stakes})
    assert (ruling.critical, ruling.reason.code, ruling.stops_vote) == (True, code, False)
    assert len({ruling.reason.say(language) for language in Language}) == 3


@pytest.mark.parametrize(
    "reply",
    [{}, {"kind": "odd", "critical": "false"}, {"kind": [], "suggestions": ["A?"]}, opinion("no")],
)
async def test_missing_or_unknown_fields_change_nothing(reply):
    assert await ruling_on(reply) == Ruling(tokens=10)


async def test_the_stub_is_no_failure():
    assert await consult_clerk(TEA, StubModel()) == Ruling()


@pytest.mark.parametrize("reply", ["Tea, surely.", ModelError(phrase("model.timeout", seconds=1))])
async def test_a_failure_is_one_call_that_stops_nothing(reply):
    model = ScriptedModel(reply)
    ruling = await consult_clerk(TEA, model)
    assert ruling.error is not None
    assert (ruling.stops_vote, ruling.critical, len(model.prompts)) == (False, False, 1)


def test_a_small_model_reads_only_the_two_ends_of_a_long_context():
    prompt = clerk_prompt(Matter("Go?", f"First. {'word ' * 4000}Last."), ModelKind.EMBEDDED)
    heard = prompt.messages[-1].content
    assert len(heard) < 600
    assert all(part in heard for part in ("First.", "Last.", "Go?"))
    assert list(strict_problems(prompt.schema)) == []


@pytest.mark.parametrize(
    ("kind", "offered", "kept"),
    [("either_or", ["A?", "B?"], 2), ("either_or", ["A or B?"], 0), ("open", ["How?", "Why?"], 0)],
)
async def test_a_small_model_may_offer_only_the_options_of_an_either_or(kind, offered, kept):
    reply = {"kind": kind, "critical": True, "stakes": "secrets", "suggestions": offered}
    ruling = await consult_clerk(TEA, ScriptedModel(reply, kind=ModelKind.EMBEDDED))
    assert (len(ruling.suggestions), ruling.reason) == (kept, phrase("clerk.grave"))


@pytest.mark.parametrize(
    ("question", "stopped"),
    [
        *[("Why tea?", True), ("喝什么茶？", True), ("どこで飲みますか？", True)],
        *[("How about tea?", False), ("茶喝不喝？", False), ("お茶はどう？", False)],
    ],
)
async def test_a_small_model_only_advises_that_a_question_with_no_question_word_is_open(
    question, stopped
):
    model = ScriptedModel({"kind": "open"}, kind=ModelKind.EMBEDDED)
    assert (await consult_clerk(Matter(question), model)).stops_vote is stopped


@pytest.mark.parametrize(("message", "stopped"), [("Nice tea.", True), ("茶喝不喝？", False)])
async def test_a_small_model_only_advises_that_a_question_is_none(message, stopped):
    model = ScriptedModel({"kind": "not_a_question"}, kind=ModelKind.EMBEDDED)
    assert (await consult_clerk(Matter(message), model)).stops_vote is stopped
