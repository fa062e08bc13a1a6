"""What the current task is working on, which every line that it logs then carries."""

from contextvars import ContextVar

from core.records import Scope

subject: ContextVar[str] = ContextVar("subject", default="")


def log_as(scope: Scope, name: str) -> None:
    """Numbers repeat between workspaces, so the workspace goes with the record's name."""
    subject.set(f"{scope.platform}/{scope.workspace} {name}")
