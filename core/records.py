"""What all stored records share."""

from datetime import UTC, datetime
from typing import Any, Self
from uuid import uuid4

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

HIGHEST_NUMBER = 999_999_999
"""The most that a button can carry."""

NOTE_LIMIT = 1000
"""For what a person adds to a record: a reason, a note, an outcome or a task's evidence."""


class Record(BaseModel):
    """An immutable value whose JSON names are camelCase."""

    model_config = ConfigDict(
        frozen=True, alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )

    def but(self, **changes: Any) -> Self:
        """Copy the record with some fields changed."""
        return self.model_copy(update=changes)


class Scope(Record):
    """One channel of one workspace. Every lookup is confined to a scope."""

    platform: str
    workspace: str
    channel: str


class Scoped(Record):
    """A record that belongs to one channel."""

    platform: str
    workspace: str
    channel: str

    @property
    def scope(self) -> Scope:
        return Scope(platform=self.platform, workspace=self.workspace, channel=self.channel)


TERMINAL = Scope(platform="terminal", workspace="terminal", channel="terminal")

PERSONAL = "dm-"
"""Begins the id of a workspace that is one person's direct messages, as on Discord."""


def new_key() -> str:
    return uuid4().hex


def number_of(seq: int) -> str:
    return f"No.{seq:04d}"


def now() -> datetime:
    return datetime.now(UTC)
