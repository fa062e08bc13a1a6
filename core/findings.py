"""What the operator is told about the installation. These texts are English only."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One check of `magi doctor`. It has failed if it comes with a fix."""

    subject: str
    detail: str
    fix: str = ""

    @property
    def ok(self) -> bool:
        return not self.fix

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail} {self.fix}".rstrip()


class SetupError(Exception):
    """The settings or the installation are wrong. The message says what to change."""


class Loggable(Exception):
    """An error whose message quotes nothing that was sent. Others are logged by name alone."""
