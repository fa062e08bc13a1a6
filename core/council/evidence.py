"""What the council was given to read besides the question and its context."""

from enum import StrEnum

from core.locales import Phrase, phrase
from core.records import Record


class Read(StrEnum):
    WHOLE = "whole"
    PART = "part"
    NO = "no"


_EXTENTS = {Read.WHOLE: "advice.read", Read.PART: "advice.read_part", Read.NO: "advice.not_read"}


class Evidence(Record):
    """A file, a link, a thread or an earlier decision, and how much of it was read."""

    name: str
    read: Read = Read.WHOLE
    why: Phrase | None = None
    """Why it was cut or not read."""
    text: str = ""
    """What the units get, with its secrets masked. Empty for an image."""

    @property
    def extent(self) -> Phrase:
        """Its name, with how much of it was read."""
        return phrase(_EXTENTS[self.read], name=self.name)
