"""What an entrance hands in beside a question, before any of it is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ConfigDict

from core.council.evidence import Evidence
from core.prompts.prompt import Image
from core.records import Record
from core.service.upload import Upload


@dataclass(frozen=True)
class Remark:
    """One message of a thread."""

    speaker: str
    text: str
    author: str | None = None


class ReadFiles(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    evidence: tuple[Evidence, ...] = ()
    images: tuple[Image, ...] = ()


@dataclass(frozen=True)
class Material:
    uploads: Sequence[Upload] = ()
    """The most important first."""
    read_before: ReadFiles = ReadFiles()  # noqa: RUF009 (it is frozen)
    thread: Sequence[Remark] | None = None
    """Oldest first. None where the question was not asked under a message."""
    thread_omitted: bool = False
    thread_unreadable: bool = False
    messages_in_question: int = 0
    """How many messages the question and its context hold already."""
    decisions: Sequence[int] = ()
    plans: Sequence[int] = ()
    """The numbers of the records whose cards stand in the thread."""
