"""How one decision follows from another."""

from enum import StrEnum

from core.council.units import Verdict
from core.records import Record


class Relation(StrEnum):
    RETRY = "retry"
    APPEAL = "appeal"
    REWORDING = "rewording"
    INSISTENCE = "insistence"
    REPEAT = "repeat"
    CHOICE = "choice"


class Link(Record):
    """A pointer to another decision of the same channel."""

    relation: Relation
    key: str
    seq: int
    verdict: Verdict | None = None
