"""Bringing a model from Hugging Face into the user's cache directory, once."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx2
import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub.utils.tqdm import disable_progress_bars
from rich.filesize import decimal

from core.findings import SetupError
from core.llm.embedded.convert import Unconvertible, convert, family_of, read_json
from core.llm.embedded.progress import Progress, Step, StepName
from core.llm.embedded.source import DEFAULT_REPOSITORY, HubModel
from core.proxy import proxy_for, proxy_variables

_BEST_FIRST = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_CONVERTED_SHARE = 0.31
"""The size of a large model's GGUF file, as a share of the published weights."""

_DEFAULT_COST = "It needs about 7 GB of memory, and a few minutes before the first verdict. "
_OTHER_WAYS = """\
For faster and better answers, put one of these in .env instead:
  A hosted model:    MAGI_MODEL=NAME, MAGI_API_KEY=KEY and, if it is not OpenAI's, MAGI_BASE_URL=URL
  A running Ollama:  MAGI_MODEL=NAME (see `ollama list`) and MAGI_BASE_URL=http://localhost:11434/v1"""


def fetch(model: HubModel, target: Path, progress: Progress) -> None:
    """Make `target`, which appears only when whole. Other processes wait for this one."""
    try:
        _set_up_hub()
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            with progress.step(StepName.WAITING):
                lock.acquire()
        try:
            if not target.exists():
                _build(model, target, progress)
        finally:
            lock.release()
    except SetupError:
        raise
    except Unconvertible as error:
        raise SetupError(
            f"{model.repository} has no GGUF file, and {error}. "
            "Set MAGI_LOCAL_MODEL to a GGUF file or a repository that has one."
        ) from error
    except Exception as error:  # The hub client passes on the errors of several HTTP libraries.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(
            f"Could not fetch {model.repository}: {cause}\nTry again, set MAGI_LOCAL_MODEL to a "
            "GGUF file, or name a hosted model in MAGI_MODEL."
        ) from error


class _ProxyTransport(httpx2.BaseTransport):
    """Chooses the proxy for each request, since the hub sends downloads on to other hosts."""

    def __init__(self) -> None:
        self._by_proxy = cache(lambda proxy: httpx2.HTTPTransport(proxy=proxy))

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return self._by_proxy(proxy_for(str(request.url))).handle_request(request)


def _set_up_hub() -> None:
    disable_progress_bars()
    if proxy_variables().keys() - {"no_proxy"} and not hub.is_offline_mode():
        hub.constants.HF_HUB_DISABLE_XET = True  # that downloader has proxy rules of its own
        hub.set_client_factory(
            lambda: httpx2.Client(transport=_ProxyTransport(), follow_redirects=True, timeout=None)
        )


def _build(model: HubModel, target: Path, progress: Progress) -> None:
    # Whole files in the workshop outlast an interruption, so the next run does not fetch them.
    workshop = target.with_suffix(".download")
    for fragment in list(workshop.rglob("*.incomplete")):
        fragment.unlink()
    files = [model.file] if model.file else _files_to_fetch(model)
    ready_made = files[0].endswith(".gguf")
    size = _announce(model, files, workshop, 0 if ready_made else _CONVERTED_SHARE, progress)

    def measure(step: Step) -> None:
        with suppress(OSError):  # a file is renamed when it is whole
            step.report(sum(f.stat().st_size for f in workshop.rglob("*") if f.is_file()), size)

    with progress.step(StepName.DOWNLOADING, measure):
        for name in files:
            hub.hf_hub_download(model.repository, name, revision=model.revision, local_dir=workshop)
            if name == "config.json":
                family_of(read_json(workshop / name))  # Refuse before gigabytes are fetched.
    result = workshop / (files[0] if ready_made else "converted.gguf")
    if not ready_made:
        with progress.step(StepName.CONVERTING) as step:
            convert(workshop, result, step.report)
    result.replace(target)
    shutil.rmtree(workshop, ignore_errors=True)


def _files_to_fetch(model: HubModel) -> list[str]:
    """Choose one GGUF file if the repository has any, else all that conversion needs."""
    names = hub.model_info(model.repository, revision=model.revision).siblings or []
    files = [sibling.rfilename for sibling in names]
    if ready_made := [name for name in files if name.endswith(".gguf")]:
        preferred = [name for kind in _BEST_FIRST for name in ready_made if kind in name.lower()]
        return (preferred or ready_made)[:1]
    weights = [name for name in files if name.endswith(".safetensors") and "/" not in name]
    if not weights:
        raise Unconvertible("it has no safetensors weights either")
    return [name for name in _DESCRIPTIONS if name in files] + weights


def _announce(
    model: HubModel, files: Sequence[str], workshop: Path, extra_share: float, progress: Progress
) -> int:
    """State the cost first, and stop if the disk cannot bear it. Return the size of all files."""
    urls = {name: hub.hf_hub_url(model.repository, name, revision=model.revision) for name in files}
    sizes = {name: hub.get_hf_file_metadata(url).size or 0 for name, url in urls.items()}
    download = sum(size for name, size in sizes.items() if not (workshop / name).exists())
    disk = download + int(sum(sizes.values()) * extra_share)
    folder = workshop.parent
    free = shutil.disk_usage(folder).free
    if free < disk:
        raise SetupError(
            f"{model.repository} needs {decimal(disk)} of disk in {folder}, but {decimal(free)} is "
            "free. Make room, or name a hosted model in MAGI_MODEL."
        )
    more = _DEFAULT_COST if model.repository == DEFAULT_REPOSITORY else ""
    progress.say(
        f"Fetching {model.repository}, once: a download of {decimal(download)} that needs about "
        f"{decimal(disk)} of disk in {folder}.\n{more}It is safe to interrupt.\n{_OTHER_WAYS}"
    )
    return sum(sizes.values())
