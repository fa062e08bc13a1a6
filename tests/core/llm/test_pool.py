import asyncio
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from core.council.units import Unit
from core.findings import SetupError
from core.prompts.prompt import ModelKind
from core.prompts.reading import read_object
from core.prompts.writing import quoted
from tests.core.llm.asking import SCHEMA, ask, complaint, prompt
from tests.rig.model import API_KEY, error


@pytest.fixture
def embedded(provider, monkeypatch):
    """Let the loopback provider stand in for the embedded server, and list what befalls it."""
    events = []

    async def start(local_model, threads, progress):
        events.append(("start", local_model, threads))
        return SimpleNamespace(
            base_url=provider.url,
            api_key="local",
            running=True,
            prime=AsyncMock(),
            close=lambda: events.append("close"),
        )

    monkeypatch.setattr("core.llm.link.start_embedded", start)
    return events


async def test_the_embedded_model_is_loaded_once_for_all(pool, embedded):
    async with await pool(MAGI_MODEL="", MAGI_LOCAL_MODEL="a.gguf", MAGI_LOCAL_THREADS=3) as models:
        assert (models.shared.name, models.shared.kind, embedded) == ("a", ModelKind.EMBEDDED, [])
        await asyncio.gather(models.start(), *(ask(models.for_unit(unit)) for unit in Unit))
    assert embedded == [("start", "a.gguf", 3), "close"]


async def test_a_call_outlives_the_death_of_the_engine(pool, provider, monkeypatch):
    first = SimpleNamespace(base_url=provider.url, api_key="first", running=True, close=Mock())
    second = SimpleNamespace(**vars(first) | {"api_key": "second"})
    monkeypatch.setattr("core.llm.link.start_embedded", AsyncMock(side_effect=[first, second]))

    def answer(body):
        if provider.keys[-1] == "second":
            return {"pattern": []}
        first.running = False
        return error(503, "")

    provider.answers(casper=answer)
    assert read_object(await ask((await pool(MAGI_MODEL="")).shared)) == {"pattern": []}


async def test_an_interrupted_opening_leaves_no_second_engine(pool, embedded, monkeypatch):
    warm_up = AsyncMock(side_effect=[asyncio.CancelledError, None])
    monkeypatch.setattr("core.llm.connection.Connection.warm_up", warm_up)
    models = await pool(MAGI_MODEL="")
    with pytest.raises(asyncio.CancelledError):
        await models.start()
    await models.start()
    assert embedded == [("start", None, None)]


async def test_the_embedded_model_is_kept_brief_and_gets_no_hosted_key(pool, provider, embedded):
    await ask((await pool(MAGI_MODEL="", OPENAI_API_KEY="ambient")).shared)
    [body] = provider.requests("casper")
    assert (body["temperature"], body["max_tokens"]) == (0, 300)
    assert body["chat_template_kwargs"] == {"enable_thinking": False}
    assert body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert provider.keys == ["local"]


async def test_only_a_small_context_refuses_long_text(pool):
    small, hosted = (await pool(MAGI_MODEL="")).shared, (await pool()).shared
    assert small.fits(prompt("word " * 1000))
    assert not small.fits(prompt("word " * 4000))
    assert not small.fits(prompt("旧表" * 2500))
    assert hosted.fits(prompt("旧表" * 20_000))


@pytest.mark.parametrize(("model", "at_once"), [("", 1), ("hosted", 400)])
async def test_how_many_calls_run_at_once(pool, provider, embedded, model, at_once):
    shared = (await pool(MAGI_MODEL=model)).shared
    provider.hold("casper")
    calls = asyncio.gather(*(ask(shared) for _ in range(400 if model else 3)))
    await provider.asked("casper", times=at_once)
    assert len(provider.requests("casper")) == at_once
    provider.release()
    await calls


async def test_a_model_that_cannot_load_says_why(pool, monkeypatch):
    async def start(local_model, threads, progress):
        raise SetupError("The disk is full.")

    monkeypatch.setattr("core.llm.link.start_embedded", start)
    assert "The disk is full." in await complaint((await pool(MAGI_MODEL="")).shared)


async def test_a_hosted_model_with_neither_key_nor_address_is_a_setup_error(pool):
    models = await pool(MAGI_BASE_URL="", MAGI_API_KEY="")
    with pytest.raises(SetupError, match="Set MAGI_API_KEY"):
        await models.start()


async def test_a_unit_with_its_own_address_never_sends_a_shared_key(pool, provider):
    provider.answers(casper=error(401, "No key"))
    models = await pool(MAGI_CASPER_BASE_URL=provider.url, OPENAI_API_KEY="ambient")
    assert "MAGI_CASPER_API_KEY" in await complaint(models.for_unit(Unit.CASPER))
    assert provider.keys[0] not in (API_KEY, "ambient")


async def test_with_only_unit_models_the_clerk_borrows_a_hosted_one(pool):
    models = await pool(MAGI_MODEL="", MAGI_MELCHIOR_MODEL="stub", MAGI_CASPER_MODEL="big")
    assert models.shared.name == "big"
    assert models.for_unit(Unit.BALTHASAR).kind is ModelKind.EMBEDDED


async def test_the_doctor_asks_hosted_models_and_loads_nothing(pool, provider, embedded):
    provider.answers(probe=lambda body: error(404, "") if body["model"] == "gone" else {"ok": True})
    models = await pool(MAGI_MODEL="", MAGI_MELCHIOR_MODEL="big", MAGI_CASPER_MODEL="gone")
    melchior, balthasar, casper = await models.diagnose()
    assert (melchior.ok, balthasar.ok, embedded) == (True, True, [])
    assert "MAGI_CASPER_MODEL" in casper.fix


async def test_the_doctor_notices_a_missing_model_file(pool):
    findings = await (await pool(MAGI_MODEL="", MAGI_LOCAL_MODEL="absent.gguf")).diagnose()
    assert "MAGI_LOCAL_MODEL" in findings[0].fix


async def test_the_stub_is_repeatable_and_claims_no_judgement(pool, provider):
    stub = (await pool(MAGI_MODEL="stub")).shared
    opinions = [read_object(await ask(stub, quoted("question", f"Ship {n}?"))) for n in range(12)]
    assert opinions[0] == read_object(await ask(stub, quoted("question", "Ship 0?")))
    assert {opinion["stance"] for opinion in opinions} == {"approve", "reject"}
    assert "no judgement" in opinions[0]["reason"]
    assert "不是判断" in read_object(await ask(stub, quoted("question", "要不要发布？")))["reason"]
    assert read_object(await ask(stub, purpose="clerk")) == {"kind": "votable", "critical": False}
    assert "cannot draft" in await complaint(stub, purpose="plan")
    assert provider.keys == []


def test_importing_the_pool_loads_no_heavy_library():
    code = "import sys, core.llm.pool; print({'openai', 'aiohttp', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
