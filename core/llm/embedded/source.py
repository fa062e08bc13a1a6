"""Where the embedded model comes from, as MAGI_LOCAL_MODEL names it."""

import re
from dataclasses import dataclass
from pathlib import Path

from core.findings import SetupError

DEFAULT_REPOSITORY = "HuggingFaceTB/SmolLM3-3B"

_PINNED = {
    DEFAULT_REPOSITORY: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}
_ON_THE_HUB = re.compile(
    r"(?:https://huggingface\.co/)?(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?:/(?:blob|resolve|tree)/(?P<revision>\w[\w.-]*))?"
    r"(?:/(?P<file>(?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?/?(?:\?.*)?",
    re.ASCII,
)


@dataclass(frozen=True)
class HubModel:
    """A Hugging Face repository, or one GGUF file in it."""

    repository: str
    revision: str = "main"
    file: str | None = None


def source_of(local_model: str | None) -> Path | HubModel:
    """Read the setting. A file on this machine wins over a repository of the same name."""
    name = local_model or DEFAULT_REPOSITORY
    path = Path(name).expanduser()
    if path.is_file():
        return path
    hub = _ON_THE_HUB.fullmatch(name)
    if hub is None or hub["repository"].endswith(".gguf"):
        raise SetupError(
            f"MAGI_LOCAL_MODEL is {name}, but there is no such file. Name a GGUF file, or a "
            "Hugging Face repository as OWNER/NAME or OWNER/NAME/FILE.gguf."
        )
    revision = hub["revision"] or _PINNED.get(hub["repository"], "main")
    return HubModel(hub["repository"], revision, hub["file"])
