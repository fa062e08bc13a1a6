import asyncio
import socket

import pytest

from core.prompts.prompt import Answer
from tests.core.llm.asking import ask, complaint
from tests.rig.model import API_KEY, TOKENS_PER_CALL, Completion, Fault, Trickle, error


def formats(provider):
    return [body.get("response_format", {}).get("type") for body in provider.requests("casper")]


def refusing(*types):
    def reply(body):
        refused = body.get("response_format", {}).get("type") in types
        return (
            error(400, "This response_format type is unavailable now", input=body)
            if refused
            else "{}"
        )

    return reply


async def test_a_hosted_model_gets_a_plain_strict_schema_and_no_extras(pool, provider):
    provider.answers(casper="{}")
    assert await ask((await pool()).shared) == Answer("{}", TOKENS_PER_CALL)
    [body] = provider.requests("casper")
    assert body.keys() == {"model", "messages", "max_tokens", "response_format"}
    assert body["max_tokens"] > 4000
    described = body["response_format"]["json_schema"]
    assert described["strict"]
    assert described["schema"]["properties"] == {
        "pattern": {"type": "array", "items": {"type": "string"}}
    }
    assert provider.keys == [API_KEY]


async def test_it_steps_down_to_no_format_and_remembers(pool, provider):
    provider.answers(casper=refusing("json_schema", "json_object"))
    model = (await pool()).shared
    await ask(model)
    await ask(model)
    assert formats(provider) == ["json_schema", "json_object", None, None]


async def test_three_calls_refused_together_step_down_only_once(pool, provider):
    provider.answers(casper=refusing("json_schema"))
    provider.hold("casper")
    model = (await pool()).shared
    calls = asyncio.gather(ask(model), ask(model), ask(model))
    await provider.asked("casper", times=3)
    provider.release()
    await calls
    await ask(model)
    assert formats(provider) == ["json_schema"] * 3 + ["json_object"] * 4


async def test_a_step_that_did_not_help_is_forgotten(pool, provider):
    provider.answers(casper=error(400, "Your question about the schema is unwelcome"))
    model = (await pool()).shared
    assert "unwelcome" in await complaint(model)
    provider.answers(casper="{}")
    await ask(model)
    assert formats(provider)[-1] == "json_schema"


async def test_a_reasoning_model_gets_the_parameters_that_it_takes(pool, provider):
    def reasoning_model(body):
        if "max_tokens" in body:
            return error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        for name in body.keys() & {"temperature", "stop"}:
            return error(400, "Unsupported value.", param=name, code="unsupported_value")
        return "{}"

    provider.answers(casper=reasoning_model)
    model = (await pool(MAGI_TEMPERATURE=0.2, MAGI_MAX_TOKENS=900)).shared
    await ask(model, stop=[","])
    await ask(model, stop=[","])
    first, *_, last = requests = provider.requests("casper")
    assert (first["temperature"], first["max_tokens"], first["stop"]) == (0.2, 900, [","])
    assert (len(requests), last["max_completion_tokens"]) == (5, 900)
    assert formats(provider)[-1] == "json_schema"


async def test_room_for_reasoning_is_given_up_on_a_small_server(pool, provider):
    small = error(
        400, "Maximum context length is 4096 (20 in the messages, 6300 in the completion)"
    )
    provider.answers(casper=lambda b: small if any(key.startswith("max_") for key in b) else "{}")
    assert (await ask((await pool()).shared)).text == "{}"


@pytest.mark.parametrize(
    ("reply", "text", "cut"),
    [
        (Completion(None), "", False),
        (Completion('{"sta', "length"), '{"sta', True),
        (Completion([{"type": "thinking"}, {"type": "text", "text": "{}"}]), "{}", False),
        (Completion("a\0b\ud800"), "a\ufffdb\ufffd", False),
    ],
)
async def test_odd_content_becomes_plain_text(pool, provider, reply, text, cut):
    provider.answers(casper=reply)
    answer = await ask((await pool()).shared, "A lone \ud800 in the question")
    assert (answer.text, answer.cut) == (text, cut)


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        (error(401, f"Incorrect API key provided: {API_KEY}"), "key. Check MAGI_API_KEY", 1),
        (Fault(400, [{"error": {"message": "API key not valid."}}]), "Check MAGI_API_KEY", 1),
        (error(429, "You exceeded it.", code="insufficient_quota"), "out of credit", 1),
        (error(402, "Pay up"), "out of credit", 1),
        (error(429, "Slow down"), "lower MAGI_MAX_CALLS", 5),
        (Fault(429, "", {"Retry-After": "3600"}), "rate limit", 1),
        (Fault(429, "", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "rate limit", 1),
        (error(404, "The model `x` does not exist"), "Check MAGI_MODEL and MAGI_BASE_URL", 1),
        (error(400, "Too much.", code="context_length_exceeded"), "larger model in MAGI_MODEL", 1),
        (error(403, "Your input was flagged"), "content filter", 1),
        (error(403, f"{API_KEY} or sk-abc***wxyz is barred"), "403: … or … is barred", 1),
        (error(400, "Strange\0" + "x" * 9000), "HTTP 400: Strange", 3),
        (Fault(502, "<html>Bad gateway</html>"), "failed (HTTP 502).", 4),
        (Fault(200, {"error": {"code": 502, "message": "Upstream died"}}), "Upstream died", 4),
        (Fault(200, {"choices": [{"error": {"code": 402}}]}), "out of credit", 1),
        (Fault(200, {"choices": [{"finish_reason": "error", "message": {}}]}), "failed", 3),
        (Fault(200, {"choices": None}), "Check MAGI_BASE_URL", 1),
        (Fault(200, "<html>Welcome</html>"), "Check MAGI_BASE_URL", 1),
        (Fault(200, "[" * 100_000), "Check MAGI_BASE_URL", 1),
        (Fault(200, " "), "empty or incomplete", 3),
        (Trickle(b" " * 100_000, pause=0), "Check MAGI_BASE_URL", 1),
        (Completion(refusal="I cannot help."), "refused to answer", 1),
        (Completion("", "content_filter"), "refused to answer", 1),
    ],
)
async def test_a_failure_names_its_cause(pool, provider, reply, words, requests):
    provider.answers(casper=reply)
    reason = await complaint((await pool()).shared)
    assert words in reason
    assert API_KEY not in reason
    assert reason.isprintable()
    assert len(reason) < 350
    assert len(provider.requests("casper")) == requests


async def test_it_waits_as_long_as_the_provider_asks(pool, provider, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(waits.append(seconds) or 0))
    provider.answers(casper=[Fault(429, "", {"Retry-After": "7"}), Fault(503, "", {}), "{}"])
    assert (await ask((await pool()).shared)).text == "{}"
    assert [round(wait) for wait in waits if wait] == [7, 1]


async def test_a_reply_that_trickles_for_ever_times_out_and_frees_its_slot(pool, provider):
    provider.answers(casper=[Trickle(), "{}"])
    model = (await pool(MAGI_TIMEOUT=0.2, MAGI_MAX_CALLS=1)).shared
    assert "0.2 s. Raise MAGI_TIMEOUT" in await complaint(model)
    async with model.time_slot():
        pass


async def test_waiting_for_a_slot_is_not_counted(pool, provider):
    model = (await pool(MAGI_TIMEOUT=0.001, MAGI_MAX_CALLS=1)).shared

    async def sit():
        async with model.time_slot():
            return "seated"

    async with model.time_slot(patience=60_000):
        waiting = asyncio.create_task(sit())
        _, pending = await asyncio.wait([waiting], timeout=0.02)
    assert pending
    assert await waiting == "seated"


async def test_a_server_that_is_down_names_the_address_setting(pool, monkeypatch):
    monkeypatch.setattr("core.llm.client.FIRST_BACKOFF_SECONDS", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        models = await pool(MAGI_BASE_URL=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert "connection to the model failed. Check MAGI_BASE_URL" in await complaint(
            models.shared
        )


async def test_the_full_address_of_the_endpoint_works_too(pool, provider):
    models = await pool(MAGI_BASE_URL=f"{provider.url}/chat/completions/")
    assert "approve" in (await ask(models.shared)).text
