"""Starting the embedded model, which answers like a hosted one on a loopback port."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from core.findings import SetupError
from core.llm.embedded import engine
from core.llm.embedded.progress import Progress, StepName
from core.llm.embedded.source import DEFAULT_REPOSITORY, HubModel, source_of


class EmbeddedServer:
    def __init__(
        self, process: "subprocess.Popen[str]", address: str, api_key: str, model_file: Path
    ) -> None:
        self._process, self._address = process, address
        self.base_url = f"{self._address}/v1"
        self.api_key = api_key
        stat = model_file.stat()
        self._model_id = f"{stat.st_size}-{stat.st_mtime_ns}"

    @property
    def running(self) -> bool:
        return self._process.poll() is None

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
        _end(self._process)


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
        return await _load(path, threads or _usable_cores())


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


async def _load(path: Path, threads: int) -> EmbeddedServer:
    api_key, slot_folder = secrets.token_hex(16), ""
    with suppress(OSError):
        _cache_folder().mkdir(parents=True, exist_ok=True)
        slot_folder = f"{_cache_folder()}{os.sep}"
    process = _start_engine(
        model_file=str(path), threads=threads, api_key=api_key, slot_folder=slot_folder
    )
    try:
        assert process.stdout
        said = (await asyncio.to_thread(process.stdout.readline)).strip()
        if said.startswith("http://"):
            return EmbeddedServer(process, said, api_key, path)
        raise _cannot_run(said) if said else _failure(path, await asyncio.to_thread(process.wait))
    except BaseException:
        _end(process)
        raise


def _start_engine(**settings: object) -> "subprocess.Popen[str]":
    process = subprocess.Popen(
        [sys.executable, "-P", engine.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,  # Ctrl-C is for the bot, which may have a vote to finish
    )
    print(json.dumps(settings), file=process.stdin, flush=True)
    return process


def _end(process: "subprocess.Popen[str]") -> None:
    with process:
        process.kill()


def _failure(path: Path, exit_code: int) -> SetupError:
    if exit_code == engine.BAD_MODEL:
        return SetupError(
            f"Could not load the model in {path}. It may be damaged, not a GGUF file, or too large "
            "for the memory. Delete it to fetch it again, or set MAGI_LOCAL_MODEL to another."
        )
    return _cannot_run(f"its engine ended with code {exit_code}, perhaps for lack of memory")


def _cannot_run(cause: str) -> SetupError:
    return SetupError(
        f"The embedded model cannot run here: {cause}. Name a hosted model in MAGI_MODEL."
    )
