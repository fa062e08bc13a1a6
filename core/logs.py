"""What the current task is working on, which every line that it logs then carries."""

from contextvars import ContextVar
from typing import Protocol

subject: ContextVar[str] = ContextVar("subject", default="")


class InWorkspace(Protocol):
    @property
    def platform(self) -> str: ...

    @property
    def workspace(self) -> str: ...


def log_as(record: InWorkspace, name: str) -> None:
    """Numbers repeat between workspaces, so the workspace goes with the record's name."""
    subject.set(f"{record.platform}/{record.workspace} {name}")
