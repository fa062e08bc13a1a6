import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.council.partial_reply import prose_so_far
from core.llm.streaming import listener
from tests.core.llm.asking import ask
from tests.rig.model import TOKENS_PER_CALL, Fault, error

REPLY = {"analysis": 'A "猫"\ncosts little.', "findings": ["It purrs."], "stance": "yes"}
SSE = {"Content-Type": "text/event-stream"}
HALF = 'data: {"choices": [{"delta": {"content": "{"}}]}\n\n'


async def test_only_a_watched_call_streams_and_its_answer_is_the_same(pool, provider):
    provider.answers(casper=REPLY)
    model, seen = (await pool()).shared, []
    plain = await ask(model)
    listener.set(seen.append)

    assert await ask(model) == plain and plain.tokens == TOKENS_PER_CALL
    assert seen[-1] == plain.text
    assert ["stream" in each for each in provider.requests("casper")] == [False, True]


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "response_format does not support streaming"),
        Fault(200, HALF, SSE),
        Fault(200, HALF + 'data: {"error": {"message": "Overloaded"}}\n\n', SSE),
        Fault(
            200, 'data: {"choices": [{"delta": {"content": [1]}, "finish_reason": "stop"}]}', SSE
        ),
    ],
)
async def test_a_stream_that_fails_costs_no_feature_and_is_not_asked_for_again(
    pool, provider, fault
):
    provider.answers(casper=lambda body: fault if "stream" in body else REPLY)
    model = (await pool()).shared
    listener.set(lambda _: None)

    assert [json.loads((await ask(model)).text) for _ in range(2)] == [REPLY, REPLY]
    assert ["stream" in each for each in provider.requests("casper")] == [True, False, False]
    assert provider.requests("casper")[-1]["response_format"]["type"] == "json_schema"


@given(st.sampled_from([REPLY, {"reply": REPLY}]), st.integers(0, 120), st.text())
def test_only_the_prose_of_a_growing_reply_is_shown(reply, length, noise):
    whole = 'A "猫"\ncosts little.\n\nIt purrs.'
    assert prose_so_far(json.dumps(reply)) == whole
    assert whole.startswith(prose_so_far(json.dumps(reply)[:length]))
    assert prose_so_far(noise) == ""
