"""Bringing a model from Hugging Face into the user's cache directory, once."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import huggingface_hub as hub
from filelock import FileLock, Timeout
from rich.console import Console
from rich.filesize import decimal
from rich.progress import Progress

from core.findings import SetupError
from core.llm.embedded.convert import Unconvertible, convert, family_of, read_json
from core.llm.embedded.source import HubModel

_BEST_FIRST = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_CONVERTED_SHARE = 0.31
"""The size of a large model's GGUF file, as a share of the published weights."""


def fetch(model: HubModel, target: Path) -> None:
    """Make `target`, which appears only when whole. Other processes wait for this one."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            console.print(f"Waiting for another process that is fetching {model.repository}.")
            lock.acquire()
        try:
            if not target.exists():
                _build(model, target, console)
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


def _build(model: HubModel, target: Path, console: Console) -> None:
    # Whole files in the workshop outlast an interruption, so the next run does not fetch them.
    workshop = target.with_suffix(".download")
    for fragment in list(workshop.rglob("*.incomplete")):
        fragment.unlink()
    files = [model.file] if model.file else _files_to_fetch(model)
    ready_made = files[0].endswith(".gguf")
    _announce(model, files, workshop, 0 if ready_made else _CONVERTED_SHARE, console)

    for name in files:
        hub.hf_hub_download(model.repository, name, revision=model.revision, local_dir=workshop)
        if name == "config.json":
            family_of(read_json(workshop / name))  # Refuse before gigabytes are fetched.
    result = workshop / (files[0] if ready_made else "converted.gguf")
    if not ready_made:
        with Progress(console=console, redirect_stdout=False) as progress:
            task = progress.add_task("Converting")
            convert(workshop, result, lambda n, of: progress.update(task, completed=n, total=of))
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
    model: HubModel, files: Sequence[str], workshop: Path, extra_share: float, console: Console
) -> None:
    """State the cost before it is incurred, and stop if the disk cannot bear it."""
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
    console.print(
        f"Fetching {model.repository}, once: a download of {decimal(download)} that needs about "
        f"{decimal(disk)} of disk in {folder}.\n"
        "It is safe to interrupt. To use a hosted model instead, set MAGI_MODEL."
    )
