"""What real providers do that OpenAI's API does not."""

import asyncio
import json
from dataclasses import replace

import pytest
from yarl import URL

from core.llm.request import reply_limit
from core.llm.response import read_response
from core.llm.retry_after import retry_after
from core.llm.streaming import StreamedReply
from core.llm.tokens import Usage, was_read_in_part
from core.locales import Language
from core.prompts.prompt import Image, Message
from tests.core.llm.asking import ask, complaint, prompt
from tests.rig.model import Completion, Fault, error, images_of, text_of
from tests.rig.providers import (
    CALLED_A_TOOL,
    VOTE,
    allowance,
    filtered,
    has_format,
    has_images,
    has_system_message,
    quota_exceeded,
    refusing,
    relayed,
    small_window,
)
from tests.rig.proxy import LoopbackProxy

ENGLISH = "We should move the billing service to the new cluster before Friday. "  # 13 tokens
CHINESE = "我们应该在周五之前把计费服务迁移到新的集群。"


def asking_less(message):
    return refusing(lambda body: reply_limit(body) > 4000, error(400, message))


async def show_image(model):
    system, user = (asked := prompt()).messages
    messages = [system, Message("user", user.content, (Image("image/png", b"png"),))]
    async with model.time_slot():
        return await model.complete(replace(asked, messages=messages))


async def test_a_prompt_read_in_part_is_noticed(pool, provider):
    provider.answers(casper=small_window(2048))
    model = (await pool()).shared
    assert (await ask(model, ENGLISH * 100)).warning is None
    warning = (await ask(model, ENGLISH * 200)).warning.say(Language.EN)
    assert "only 2048 of about 3600" in warning and "OLLAMA_CONTEXT_LENGTH" in warning


@pytest.mark.parametrize(
    ("text", "usage", "most_read", "in_part"),
    [
        (ENGLISH * 340, Usage(read=4096), 0, True),
        (ENGLISH * 340, Usage(read=2050, cached=2000), 4096, True),
        (ENGLISH * 340, Usage(read=1500), 0, True),
        (CHINESE * 400, Usage(read=4096), 0, True),
        (ENGLISH * 340, Usage(read=4400), 0, False),
        (ENGLISH * 340, Usage(read=512, cached=3900), 0, False),
        (ENGLISH * 340, Usage(read=400), 4000, False),
        (ENGLISH * 340, Usage(), 0, False),
        (CHINESE * 400, Usage(read=3600), 0, False),
        (ENGLISH * 30 + " " * 50_000 + "-" * 50_000, Usage(read=1500), 0, False),
    ],
    ids=lambda value: value[:3] if isinstance(value, str) else None,
)
def test_caches_and_frugal_tokenizers_raise_no_alarm(text, usage, most_read, in_part):
    assert was_read_in_part(prompt(text), usage, most_read) is in_part


@pytest.mark.parametrize(
    "cached",
    [{"cache_read_input_tokens": 4000}, {"prompt_tokens_details": {"cached_tokens": 4000}}],
)
async def test_cached_tokens_count_as_read(pool, provider, cached):
    provider.answers(casper=Completion("{}", usage={"prompt_tokens": 400, **cached}))
    assert (await ask((await pool()).shared, ENGLISH * 340)).warning is None


@pytest.mark.parametrize("usage", [None, {"total_tokens": 0}, {"prompt_tokens": None}])
async def test_missing_usage_is_estimated(pool, provider, usage):
    provider.answers(casper=Completion(ENGLISH * 100, usage=usage))
    assert 2600 < (await ask((await pool()).shared, ENGLISH * 100)).tokens < 4000


@pytest.mark.parametrize(
    ("fields", "requests"),
    [
        ({"reasoning_content": VOTE}, 1),
        ({"reasoning": f"```json\n{VOTE}\n```"}, 1),
        ({"reasoning_details": [{"type": "reasoning.text", "text": VOTE}]}, 1),
        ({"reasoning_content": None, "provider_specific_fields": {"reasoning_content": VOTE}}, 1),
        ({"provider_specific_fields": {"refusal": None, "content": VOTE}}, 1),
        ({"provider_specific_fields": {"reasoning": "Let me think."}}, 2),
        ({"reasoning": 'Perhaps {"stance": "reject"}'}, 2),
    ],
)
async def test_an_answer_lost_in_the_reasoning_is_found(pool, provider, fields, requests):
    provider.answers(casper=refusing(has_format, Completion("", fields=fields)))
    answer = await ask((await pool()).shared)
    assert VOTE in answer.text
    assert (len(provider.requests("casper")), answer.tokens) == (requests, requests * 150)


def test_a_stream_keeps_what_a_gateway_sets_apart():
    reply = StreamedReply(lambda text: None)
    for piece, ending in ((VOTE[:5], None), (VOTE[5:], "stop")):
        delta = {"content": None, "provider_specific_fields": {"reasoning": piece}}
        event = {"choices": [{"delta": delta, "finish_reason": ending}]}
        reply.feed(f"data: {json.dumps(event)}\n".encode())
    assert read_response(200, {}, reply.whole()).reasoning == VOTE


async def test_reasoning_that_was_cut_is_no_answer(pool, provider):
    provider.answers(casper=Completion("", "length", fields={"reasoning": VOTE}))
    answer = await ask((await pool()).shared)
    assert (answer.text, answer.cut) == ("", True)


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        (quota_exceeded("37s").body, 37),
        (relayed(429, quota_exceeded("2.5s").body).body, 2.5),
        ({"retryDelay": {"seconds": 9}}, 9),
        ({"message": "Please retry in 4.9s.", "retryDelay": "4s"}, 4.9),
        ({"retry_after_ms": 1500}, 1.5),
        ("Please try again in 1m12.5s.", 72.5),
        ("Please try again in 250ms.", 0.25),
        ("Please retry after 6 seconds.", 6),
        ("Please wait 2 minutes before retrying.", 120),
        ("Try again later: 60 requests in 60s.", None),
    ],
)
def test_a_wait_is_read_from_the_body(body, seconds):
    assert retry_after({}, json.dumps(body).encode()) == seconds


async def test_the_wait_in_a_body_is_kept_within_the_time_limit(pool, provider, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(waits.append(seconds) or 0))
    provider.answers(casper=[quota_exceeded("37s"), quota_exceeded("600s")])
    assert "rate limit" in await complaint((await pool()).shared)
    assert [wait for wait in waits if wait] == [37]


def asks_much(body):
    return body.get("max_tokens", 9999) > 1000


def not_reminded(body):
    return "No function" not in text_of(body["messages"][0])


@pytest.mark.parametrize(
    ("reply", "keeps_schema"),
    [
        (allowance(6000), True),
        (allowance(280, status=429), None),
        (refusing(asks_much, Fault(413, "Too big")), True),
        (refusing(asks_much, error(402, "Use fewer max_tokens: you can only afford 900")), True),
        (refusing(has_format, Fault(500, "Internal Server Error")), False),
        (refusing(has_format, Fault(503, "Service Unavailable")), False),
        (refusing(has_format, error(500, "Failed to build the grammar")), False),
        (refusing(has_format, error(400, "参数有误")), False),
        (refusing(has_format, CALLED_A_TOOL), False),
        (refusing(not_reminded, CALLED_A_TOOL), True),
        (refusing(has_system_message, error(500, "System role not supported")), True),
        (refusing(has_system_message, relayed(400, "Developer instruction is not enabled")), True),
        (refusing(has_system_message, error(422, "Unprocessable")), True),
        (refusing(has_system_message, Fault(500)), True),
        (refusing(has_format, Completion(None, "tool_calls", fields={"tool_calls": [{}]})), False),
        (asking_less("The maximum tokens you requested exceeds the model limit of 4096."), True),
        (asking_less("The context length is 4096. You requested 6300 output tokens"), True),
        (asking_less("The context length is 4096 (90 of text input, 6300 in the output)"), True),
    ],
)
async def test_it_steps_down_to_what_works_and_remembers(pool, provider, reply, keeps_schema):
    provider.answers(casper=reply)
    model = (await pool()).shared
    assert (await ask(model)).text == VOTE
    provider.forget_requests()
    assert (await ask(model)).text == VOTE
    if keeps_schema is not None:  # None: even the task's own length is refused, each time
        [body] = provider.requests("casper")
        assert has_format(body) is keeps_schema
        said = "".join(map(text_of, body["messages"]))
        assert "You are CASPER" in said and "Ship it?" in said


async def test_a_passing_fault_does_not_cost_the_schema_for_good(pool, provider, monkeypatch):
    provider.answers(casper=[Fault(), Fault(), VOTE, Fault(), Fault(), Fault(), VOTE])
    model = (await pool()).shared
    await ask(model)
    await ask(model)
    monkeypatch.setattr("core.llm.link.REMEMBERED_SECONDS", 0)
    await ask(model)
    assert list(map(has_format, provider.requests("casper"))) == [True] * 6 + [False, True]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (filtered("content_filter: PROHIBITED_CONTENT"), "refused to answer (content_filter: PRO"),
        (Completion('{"sta', "sensitive"), "refused to answer (sensitive)"),
        (filtered("insufficient_system_resource"), "insufficient_system_resource"),
        (relayed(502, {"error": {"message": "The GPU fell over"}}), "The GPU fell over"),
        (relayed(502, {"error": {"code": 429, "message": "Busy"}}), "rate limit"),
        (relayed(400, "Input data may contain inappropriate content."), "content filter"),
        (error(404, "No endpoints found matching your data policy"), "your data policy"),
        (allowance(100), "allows this account"),
        (CALLED_A_TOOL, "called a tool"),
        (filtered("LANGUAGE"), "LANGUAGE"),
        (error(429, "余额不足，请充值。"), "out of credit"),
        (error(429, "Suspended", type="exceeded_current_quota_error"), "out of credit"),
        (Fault(400, {"errors": [{"message": "No GPU is free"}]}), "No GPU is free"),
        (Fault(200, {"code": 1001, "msg": "The token is missing"}), "The token is missing"),
    ],
)
async def test_the_real_cause_is_named_and_not_the_address(pool, provider, reply, words):
    provider.answers(casper=reply)
    reason = await complaint((await pool()).shared)
    assert words in reason and "BASE_URL" not in reason


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
async def test_a_query_in_the_address_is_kept(pool, provider, path):
    await ask((await pool(MAGI_BASE_URL=f"{provider.url}{path}?api-version=2024-10-21&a=b")).shared)
    assert provider.queries == ["api-version=2024-10-21&a=b"]


async def test_a_hosted_model_is_shown_images(pool, provider):
    assert not (await show_image((await pool()).shared)).images_dropped
    assert images_of(*provider.requests("casper")) == ["data:image/png;base64,cG5n"]


@pytest.mark.parametrize(
    ("fault", "remembered"),
    [
        (error(400, "Invalid content type. image_url is only supported by certain models."), True),
        (error(404, "No endpoints found that support image input"), True),
        (error(500, "this model is missing data required for image input"), True),
        (error(400, "参数有误"), True),
        (error(400, "image exceeds 5 MB maximum"), False),
        (Fault(413, "<html>"), False),
    ],
)
async def test_refused_images_are_dropped_and_said_to_be(pool, provider, fault, remembered):
    provider.answers(casper=refusing(has_images, fault))
    model = (await pool()).shared
    assert (await show_image(model)).images_dropped
    provider.forget_requests()
    assert (await show_image(model)).images_dropped
    first, *_ = provider.requests("casper")
    assert (has_images(first), has_format(first)) == (not remembered, True)
    assert not (await ask(model)).images_dropped


async def test_a_hosted_prompt_has_a_limit(pool):
    long = prompt("word " * 100_000)
    assert not (await pool()).shared.fits(long)
    assert (await pool(MAGI_MAX_PROMPT_TOKENS=200_000)).shared.fits(long)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:openai")
@pytest.mark.parametrize("scheme", ["http", "socks5h"])
async def test_a_model_is_reached_through_the_proxy(pool, provider, scheme, monkeypatch, tmp_path):
    monkeypatch.setattr("core.llm.client.FIRST_BACKOFF_SECONDS", 0)
    url = URL(provider.url).with_host("model.test")
    async with LoopbackProxy("me:p@ss") as proxy:
        (tmp_path / ".env").write_text(f"ALL_PROXY={scheme}://me:p%40ss@{proxy.address}")
        await ask((await pool()).shared)
        await ask((await pool(MAGI_BASE_URL=url)).shared)
        assert proxy.hosts == ["model.test"]
        proxy.login = "me:changed"
        assert "through the proxy" in await complaint((await pool(MAGI_BASE_URL=url)).shared)
