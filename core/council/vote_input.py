"""What is put before the council, and what its clerk makes of it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from core.council.evidence import Evidence
from core.locales import Language, Phrase
from core.prompts.prompt import Image
from core.records import Record


@dataclass(frozen=True)
class VoteInput:
    """All that a unit may know of a vote. The tier is not part of it."""

    question: str
    context: str = ""
    language: Language = Language.EN
    task_ids: tuple[str, ...] = ()
    """Set when the context is a plan under review."""
    today: date | None = None
    options: tuple[str, ...] = ()
    """Set for a choice."""
    evidence: tuple[Evidence, ...] = ()
    brief: str = ""
    """The channel's background."""
    images: tuple[Image, ...] = ()
    evidence_summary: str = ""
    """What the embedded model says that the evidence reports. Only that model is told."""

    @property
    def has_evidence_text(self) -> bool:
        return any(each.text for each in self.evidence)


class MessageKind(StrEnum):
    VOTABLE = "votable"
    EITHER_OR = "either_or"
    OPEN = "open"
    NOT_A_QUESTION = "not_a_question"


class ClerkResult(Record):
    """The clerk's reading of a message. The default one changes nothing."""

    kind: MessageKind = MessageKind.VOTABLE
    binding: bool = True
    """False where the clerk may only advise, so that the vote goes on."""
    suggestions: tuple[str, ...] = ()
    """Yes-or-no questions to ask instead: one for each option, or one rewording."""
    options: tuple[str, ...] = ()
    """What an "A or B?" chooses between, for the asker to confirm."""
    critical: bool = False
    reason: Phrase | None = None
    """Why the matter is critical."""
    error: Phrase | None = None
    tokens: int = 0

    @property
    def stops_vote(self) -> bool:
        return self.binding and self.kind is not MessageKind.VOTABLE
