"""llama.cpp's OpenAI-compatible server, run inside this process on a loopback port."""

import asyncio
import os
import secrets
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from core.findings import SetupError
from core.llm.embedded.progress import Progress, StepName
from core.llm.embedded.source import DEFAULT_REPOSITORY, HubModel, source_of

CONTEXT_TOKENS = 4096
"""The room in one slot for a prompt and its reply."""

_SLOTS = 2
"""One for the units and one for the clerk, so that each keeps its prompt's start cached."""


class EmbeddedServer:
    def __init__(self, engine: Any, api_key: str, model_file: Path) -> None:
        self._engine = engine
        self._address = engine.listening_address
        self.base_url = f"{self._address}/v1"
        self.api_key = api_key
        stat = model_file.stat()
        self._model_id = f"{stat.st_size}-{stat.st_mtime_ns}"

    async def prime(self, requests: Sequence[Mapping[str, Any]], progress: Progress) -> None:
        """Give each request a slot. They are kept on disk, so they must hold nobody's question."""
        from core.llm.embedded.priming import prime

        def report(slot: int, fraction: float) -> None:
            step.report(slot + fraction, len(requests))

        with progress.step(StepName.READING) as step:
            for slot, request in enumerate(requests):
                file = _cache_folder() / f"primed-{self._model_id}-{slot}.bin"
                await prime(self._address, self.api_key, slot, request, file, partial(report, slot))

    def close(self) -> None:
        """Stop serving and free the model's memory, which dropping the engine does."""
        self._engine = None


def display_name(local_model: str | None) -> str:
    """The model's name without its owner or folder."""
    name = (local_model or DEFAULT_REPOSITORY).partition("?")[0]
    return Path(name).name.removesuffix(".gguf")


async def start_embedded(
    local_model: str | None, threads: int | None, progress: Progress
) -> EmbeddedServer:
    """Fetch the model if this is its first use, and load it. Raises SetupError."""
    source = source_of(local_model)
    path = source if isinstance(source, Path) else await _cached(source, progress)
    with progress.step(StepName.LOADING):
        return await asyncio.to_thread(_load, path, threads or _usable_cores())


async def _cached(model: HubModel, progress: Progress) -> Path:
    name = f"{model.repository}/{model.revision[:12]}/{model.file or 'model.gguf'}"
    path = _cache_folder() / name.replace("/", "--")
    if path.exists():
        return path
    done: Future[None] = Future()

    def work() -> None:
        try:
            from core.llm.embedded.fetch import fetch

            fetch(model, path, progress)
            done.set_result(None)
        except Exception as error:
            done.set_exception(error)

    # Python waits at exit for the threads of `to_thread`, so Ctrl-C would wait for the download.
    done.set_running_or_notify_cancel()
    threading.Thread(target=work, name="fetch-model", daemon=True).start()
    await asyncio.wrap_future(done)
    return path


def _cache_folder() -> Path:
    return platformdirs.user_cache_path("magi", appauthor=False) / "models"


def _usable_cores() -> int:
    """Count physical cores: llama.cpp slows down badly with more threads than that."""
    import psutil

    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(cores, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cores


def _load(path: Path, threads: int) -> EmbeddedServer:
    try:
        import xllamacpp
    except (ImportError, OSError) as error:
        raise SetupError(
            f"The embedded model cannot run here: {error}. Name a hosted model in MAGI_MODEL."
        ) from error

    api_key = secrets.token_hex(16)
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [api_key]
    params.ui, params.endpoint_slots, params.verbosity = False, False, 1
    params.n_parallel, params.n_ctx = _SLOTS, _SLOTS * CONTEXT_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.n_batch = params.n_ubatch  # it works in these anyway, and reports after each batch
    params.cache_ram_mib = 512
    with suppress(OSError):
        _cache_folder().mkdir(parents=True, exist_ok=True)
        params.slot_save_path = f"{_cache_folder()}{os.sep}"
    try:
        engine = xllamacpp.Server(params)
    except RuntimeError as error:
        raise SetupError(
            f"Could not load the model in {path}. It may be damaged, not a GGUF file, or too large "
            "for the memory. Delete it to fetch it again, or set MAGI_LOCAL_MODEL to another."
        ) from error
    # An engine dropped before its task loop has begun hangs for ever. An answer shows that it has.
    engine.handle_completions({"prompt": "Hi", "n_predict": 1})
    return EmbeddedServer(engine, api_key, path)
