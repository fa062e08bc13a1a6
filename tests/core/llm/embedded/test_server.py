import asyncio
import json
import os
import signal
import threading
from types import SimpleNamespace

import aiohttp
import gguf
import huggingface_hub
import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from core.findings import SetupError
from core.llm.embedded.convert import convert
from core.llm.embedded.fetch import fetch
from core.llm.embedded.progress import Progress, Step, StepName
from core.llm.embedded.server import display_name, start_embedded
from core.llm.embedded.source import DEFAULT_REPOSITORY, HubModel, source_of
from core.llm.pool import Models
from tests.core.llm.asking import prompt
from tests.rig.proxy import LoopbackProxy


async def status_of(server, key):
    request = {"messages": [{"role": "user", "content": "hi"}], "max_tokens": 1}
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {key}"}) as session:
        return (await session.post(f"{server.base_url}/chat/completions", json=request)).status


async def test_the_first_use_fetches_converts_and_serves_behind_a_key(hub, capfd):
    server = await start_embedded(None, 1, Progress())
    assert server.base_url.startswith("http://127.0.0.1:")
    assert (await status_of(server, server.api_key), await status_of(server, "other")) == (200, 401)
    server.close()
    with pytest.raises(aiohttp.ClientConnectionError):
        await status_of(server, server.api_key)
    printed = capfd.readouterr()
    assert printed.out == ""
    assert "kB of disk" in printed.err
    assert not list(hub.cache.rglob("*.safetensors"))


async def test_an_engine_that_was_killed_is_started_again(hub, settings):
    before = set(psutil.Process().children())
    async with Models(settings(MAGI_LOCAL_THREADS=1)) as models:
        await models.start()
        (engine,) = set(psutil.Process().children()) - before
        engine.kill()
        await asyncio.to_thread(os.waitid, os.P_PID, engine.pid, os.WEXITED | os.WNOWAIT)
        await models.start()
        assert len(set(psutil.Process().children()) - before - {engine}) == 1
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_the_engine_outlasts_a_signal_to_stop_but_not_the_bot(hub, stop):
    server = await start_embedded(None, 1, Progress())
    try:
        server._process.send_signal(stop)
        assert [await status_of(server, server.api_key) for _ in range(3)] == [200] * 3
        server._process.stdin.close()  # as when the bot is killed
        assert await asyncio.to_thread(server._process.wait) == 0
    finally:
        server.close()


async def test_an_engine_that_cannot_be_imported_says_why(tmp_path, monkeypatch, capfd):
    (tmp_path / "any.gguf").touch()
    (tmp_path / "xllamacpp.py").write_text("raise OSError('libgomp.so.1 is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"libgomp\.so\.1 is missing.*MAGI_MODEL"):
        await start_embedded("any.gguf", 1, Progress())
    assert "Traceback" not in capfd.readouterr().err


async def test_the_model_reads_the_turns_and_nothing_that_changes_by_the_day(hub):
    server = await start_embedded(None, 1, Progress())
    roles = ("system", "user", "assistant", "user")
    request = {"messages": [{"role": role, "content": "hi"} for role in roles]}
    url = server.base_url.replace("/v1", "/apply-template")
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {server.api_key}"}) as http:
        rendered = await (await http.post(url, json=request)).json()
    server.close()
    user, answer = "<|im_start|>user\n", "<|im_start|>assistant\n<think>\n\n</think>\n"
    turns = ("<|im_start|>system\n", user, answer, user, answer)
    assert rendered["prompt"] == "hi<|im_end|>\n".join(turns)


@pytest.mark.parametrize("damage", [None, lambda content: content[:900], lambda content: b""])
async def test_instructions_are_read_once_unless_the_kept_reading_is_damaged(hub, damage, capfd):
    request = {"messages": [{"role": "user", "content": "Judge well. " * 9}], "max_tokens": 1}

    async def start_and_prime():
        server = await start_embedded(None, 1, Progress())
        await server.prime([request], Progress())
        assert await status_of(server, server.api_key) == 200
        server.close()
        [kept] = hub.cache.glob("primed-*")
        return kept, kept.stat()

    kept, first = await start_and_prime()
    assert "error" not in capfd.readouterr().err
    if damage:
        kept.write_bytes(damage(kept.read_bytes()))
    _, second = await start_and_prime()
    assert second.st_size == first.st_size
    assert (second.st_mtime_ns == first.st_mtime_ns) is (damage is None)


async def test_the_first_use_states_its_cost_and_shows_each_step(hub, settings, capfd, monkeypatch):
    seen, report = {}, Step.report

    def watch(step, done, total):
        report(step, done, total)
        seen[models.step.name] = models.step.fraction

    monkeypatch.setattr(Step, "report", watch)
    async with Models(settings(MAGI_LOCAL_THREADS=1)) as models:
        await models.start([prompt("Judge well. " * 60)])
        assert models.step is None
    assert seen[StepName.CONVERTING] == seen[StepName.READING] == 1
    printed = capfd.readouterr().err
    said = ("of disk", "of memory", "MAGI_API_KEY", "11434", *list(StepName)[1:])
    assert sorted(said, key=printed.index) == list(said)


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_a_step_that_goes_on_keeps_showing(capfd, monkeypatch, terminal):
    monkeypatch.setenv("TTY_INTERACTIVE", terminal)
    monkeypatch.setattr("core.llm.embedded.progress.LINE_SECONDS", 0)
    monkeypatch.setattr("core.llm.embedded.progress._REDRAW_SECONDS", 0)
    polls = threading.Semaphore(0)
    with Progress().step(StepName.DOWNLOADING, lambda s: s.report(2, 5) or polls.release()):
        assert polls.acquire() and polls.acquire()
    assert "40%" in capfd.readouterr().err


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_the_download_goes_through_the_proxy(tmp_path, monkeypatch, scheme):
    async def serve(request):
        headers = {"ETag": '"1"', "X-Repo-Commit": "0" * 40, "Content-Length": "4"}
        return web.Response(body=b"GGUF", headers=headers)

    async with RawTestServer(serve) as server, LoopbackProxy() as proxy:
        (tmp_path / ".env").write_text(f"ALL_PROXY={scheme}://{proxy.address}")
        template = f"http://hub.test:{server.port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        target = tmp_path / "model.gguf"
        await asyncio.to_thread(fetch, HubModel("a/b", file="c.gguf"), target, Progress())
    assert (target.read_bytes(), set(proxy.hosts)) == (b"GGUF", {"hub.test"})


async def test_two_first_uses_at_once_fetch_once(hub):
    arguments = (HubModel("some/model"), hub.cache / "model.gguf", Progress())
    await asyncio.gather(*(asyncio.to_thread(fetch, *arguments) for _ in range(2)))
    assert hub.downloads.count("model.safetensors") == 1


async def test_a_broken_download_leaves_no_model_and_can_be_tried_again(hub):
    hub.broken = "model.safetensors"
    with pytest.raises(SetupError, match="The line dropped"):
        await start_embedded(None, 1, Progress())
    assert not list(hub.cache.glob("*.gguf"))
    hub.broken = None
    (await start_embedded(None, 1, Progress())).close()
    assert len(list(hub.cache.glob("*.gguf"))) == 1


async def test_a_full_disk_is_refused_before_any_download(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=1000))
    with pytest.raises(SetupError, match=r"1\.0 kB is free"):
        await start_embedded(None, 1, Progress())
    assert hub.downloads == []


async def test_an_unknown_family_is_refused_before_its_weights_are_fetched(hub, repository):
    (repository / "config.json").write_text(json.dumps({"model_type": "other"}))
    with pytest.raises(SetupError, match="only SmolLM2 and SmolLM3"):
        await start_embedded("some/model", 1, Progress())
    assert hub.downloads == ["config.json"]


async def test_a_ready_made_file_is_preferred_to_converting(hub, repository):
    (repository / "model-F16.gguf").touch()
    convert(repository, repository / "model-Q4_K_M.gguf", lambda done, total: None)
    (await start_embedded("some/model", 1, Progress())).close()
    assert hub.downloads == ["model-Q4_K_M.gguf"]


async def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF")
    with pytest.raises(SetupError, match=r"cut\.gguf.*damaged"):
        await start_embedded("cut.gguf", 1, Progress())


def test_conversion_interleaves_the_rows_of_queries_but_not_of_values(repository, tmp_path):
    convert(repository, tmp_path / "out.gguf", lambda done, total: None)
    first_columns = {
        tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type)[..., 0].round().tolist()
        for tensor in gguf.GGUFReader(tmp_path / "out.gguf").tensors
    }
    assert first_columns["blk.0.attn_q.weight"][:4] == [0, 16, 1, 17]
    assert first_columns["blk.0.attn_v.weight"][:4] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("setting", "source", "name"),
    [
        ("a/b", HubModel("a/b"), "b"),
        ("a/b/sub/c.gguf", HubModel("a/b", file="sub/c.gguf"), "c"),
        ("https://huggingface.co/a/b/blob/v1/c.gguf?x=1", HubModel("a/b", "v1", "c.gguf"), "c"),
    ],
)
def test_ways_to_name_a_model(setting, source, name):
    assert (source_of(setting), display_name(setting)) == (source, name)


def test_the_default_is_pinned():
    source = source_of(None)
    assert (source.repository, len(source.revision)) == (DEFAULT_REPOSITORY, 40)


@pytest.mark.parametrize("setting", ["absent.gguf", "models/absent.gguf", "/a/b/c.gguf", "../a"])
def test_a_missing_file_is_not_taken_for_a_repository(setting):
    with pytest.raises(SetupError, match="no such file"):
        source_of(setting)
