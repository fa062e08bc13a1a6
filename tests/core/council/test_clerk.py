import pytest

from core.conversations.clerk import consult_clerk
from core.council.clerk import MAX_SUGGESTIONS, clerk_prompt
from core.council.vote_input import ClerkResult, MessageKind, VoteInput
from core.llm.model import ModelError
from core.llm.stub import StubModel
from core.locales import Language, phrase
from core.prompts.prompt import ModelKind
from tests.core.council.scripted import ScriptedModel
from tests.rig.model import opinion, strict_problems

TEA = VoteInput("Tea or coffee?")


async def result_of(reply):
    return await consult_clerk(TEA, ScriptedModel(reply))


async def test_an_either_or_is_stopped_with_a_question_for_each_option():
    clerk_result = await result_of(
        {"kind": "Either-Or", "suggestions": ["Tea?", " Coffee?\n", "Tea?"]}
    )
    assert (clerk_result.kind, clerk_result.stops_vote) == (MessageKind.EITHER_OR, True)
    assert (clerk_result.suggestions, clerk_result.tokens) == (("Tea?", "Coffee?"), 10)


async def test_only_a_few_usable_suggestions_are_kept():
    offered = ["", 7, None, "long " * 100, *(f"Option {n}?" for n in range(9))]
    clerk_result = await result_of({"kind": "open", "suggestions": offered})
    assert clerk_result.suggestions == tuple(f"Option {n}?" for n in range(MAX_SUGGESTIONS))


@pytest.mark.parametrize(("stakes", "code"), [("money", "clerk.money"), ("none", "clerk.grave")])
async def test_a_critical_matter_has_a_reason_in_every_language(stakes, code):
    clerk_result = await result_of({"kind": "yes_no", "critical": True, "stakes": stakes})
    assert (clerk_result.critical, clerk_result.reason.code, clerk_result.stops_vote) == (
        True,
        code,
        False,
    )
    assert len({clerk_result.reason.say(language) for language in Language}) == 3


@pytest.mark.parametrize(
    "reply",
    [{}, {"kind": "odd", "critical": "false"}, {"kind": [], "suggestions": ["A?"]}, opinion("no")],
)
async def test_missing_or_unknown_fields_change_nothing(reply):
    assert await result_of(reply) == ClerkResult(tokens=10)


async def test_the_stub_is_no_failure():
    assert await consult_clerk(TEA, StubModel()) == ClerkResult()


@pytest.mark.parametrize("reply", ["Tea, surely.", ModelError(phrase("model.timeout", seconds=1))])
async def test_a_failure_is_one_call_that_stops_nothing(reply):
    model = ScriptedModel(reply)
    clerk_result = await consult_clerk(TEA, model)
    assert clerk_result.error is not None
    assert (clerk_result.stops_vote, clerk_result.critical, len(model.prompts)) == (False, False, 1)


def test_a_small_model_reads_only_the_two_ends_of_a_long_context():
    prompt = clerk_prompt(VoteInput("Go?", f"First. {'word ' * 4000}Last."), ModelKind.EMBEDDED)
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
    clerk_result = await consult_clerk(TEA, ScriptedModel(reply, kind=ModelKind.EMBEDDED))
    assert (len(clerk_result.suggestions), clerk_result.reason) == (kept, phrase("clerk.grave"))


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
    assert (await consult_clerk(VoteInput(question), model)).stops_vote is stopped


@pytest.mark.parametrize(("message", "stopped"), [("Nice tea.", True), ("茶喝不喝？", False)])
async def test_a_small_model_only_advises_that_a_question_is_none(message, stopped):
    model = ScriptedModel({"kind": "not_a_question"}, kind=ModelKind.EMBEDDED)
    assert (await consult_clerk(VoteInput(message), model)).stops_vote is stopped
