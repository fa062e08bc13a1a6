"""The council's settings."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator
from pydantic_settings import NoDecode

from core.settings import SettingsGroup


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[,，、\n]", value) if item.strip()]
    return value


CommaSeparated = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class CouncilSettings(SettingsGroup):
    personas_dir: Path | None = None
    """A folder with `melchior.md`, `balthasar.md`, `casper.md` or `contract.md`, read at every
    vote."""

    critical_keywords: CommaSeparated = ()
    """Comma-separated words that make a vote critical. They replace the built-in list, or add to
    it if the value starts with `+`."""

    clerk: bool = True
    """Whether the clerk checks each question, and sums up after the vote."""

    look_back: bool = True
    """Whether recording a decision offers a day on which its recorder is asked how it turned
    out."""
