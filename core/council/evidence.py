"""What the council was given to read besides the question and its context."""

from enum import StrEnum

from core.locales import Phrase
from core.records import Record


class Read(StrEnum):
    WHOLE = "whole"
    PART = "part"
    NO = "no"


class Evidence(Record):
    """A file, a link, a thread or an earlier decision, and how much of it was read."""

    name: str
    read: Read = Read.WHOLE
    why: Phrase | None = None
    """Why it was cut or not read."""
    text: str = ""
    """What the units get, with its secrets masked. Empty for an image."""
