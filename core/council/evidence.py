"""What the council was given to read besides the question and its context."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from core.locales import Phrase, phrase
from core.records import Record

EVIDENCE_LIMIT = 120_000
"""Characters of all the evidence of one vote."""
_GAP = "\n…\n"
_LINE_REACH = 200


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

    @classmethod
    def unread(cls, name: str, why: Phrase) -> Self:
        return cls(name=name, read=Read.NO, why=why)

    def cut_to(self, length: int) -> Self:
        """Keep the start and the end: a thread's first and latest messages, a log's last error."""
        if len(self.text) <= length:
            return self
        if length < _LINE_REACH:
            return self.unread(self.name, phrase("evidence.no_room"))
        head, tail = self.text[: length // 3], self.text[len(_GAP) + length // 3 - length :]
        if (end := head.rfind("\n", -_LINE_REACH)) > 0:
            head = head[:end]
        tail = tail[tail.find("\n", 0, _LINE_REACH) + 1 :]
        return self.but(text=head + _GAP + tail, read=Read.PART, why=phrase("evidence.cut"))


def fair_share(lengths: Sequence[int], total: int) -> int:
    """The length to cut long texts to, so that all fit the total and the short ones stay whole."""
    for index, length in enumerate(sorted(lengths)):
        if length > (share := total // (len(lengths) - index)):
            return share
        total -= length
    return max(lengths, default=0)
