"""Commands and message actions, declared once for every platform."""

import re
from dataclasses import dataclass
from typing import Literal

_NUMBER = re.compile(r"(?:MAGI-DECISION )?(?:[#＃]|No\.? ?)?(\d{1,18})", re.IGNORECASE)


@dataclass(frozen=True)
class Option:
    """Where commands are typed, a positional option is the bare text and the rest are --flags.

    A choice that is not positional is typed as one flag for each value, such as `--critical`.
    A person is an id where options are picked, and whatever was typed elsewhere.
    """

    name: str
    description: str
    """A locale code."""
    kind: Literal["text", "number", "switch", "choice", "person", "file"] = "text"
    positional: bool = False
    required: bool = False
    choices: tuple[str, ...] = ()
    max_length: int | None = None
    repeats: int = 0
    """How many values a text option takes, if several. They arrive joined by line breaks.

    It is typed as a repeated flag, and picked as `name1`, `name2` and so on.
    """
    named: bool = False
    """For a choice that is typed as `--verdict veto`. Its flow checks the value."""


@dataclass(frozen=True)
class Command:
    """`/magi history` where commands are typed, and `/magi-history` where they are picked."""

    root: Literal["magi", "method"]
    name: str
    """Empty for the bare command."""
    description: str
    """A locale code."""
    options: tuple[Option, ...] = ()
    typed_only: bool = False
    """Left out where commands are picked, because an option does its job there."""
    typed_as_choice: bool = False
    """Typed as its positional choice alone: `/method on` for `/method mode on`."""


@dataclass(frozen=True)
class MessageAction:
    name: str
    label: str
    """A locale code; at most 24 characters."""
    description: str
    """A locale code."""


@dataclass(frozen=True)
class Catalogue:
    """All that the bot offers."""

    commands: tuple[Command, ...]
    message_actions: tuple[MessageAction, ...]
    root_names: dict[str, str]
    """What the operator calls each root command, without the slash."""


def number_in(text: str) -> int | None:
    """The number, if the text is no more than 12, #12 or No.0012."""
    found = _NUMBER.fullmatch(text)
    return int(found[1]) if found else None
