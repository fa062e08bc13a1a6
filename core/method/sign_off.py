"""What people say about a plan, and how many of them a channel wants to agree."""

from pydantic import AwareDatetime, Field

from core.records import Record, now

MOST_APPROVALS = 10
MOST_PEOPLE = 25
"""As many as every platform's picker holds."""


class Act(Record):
    """Who lifted an objection or withdrew a plan, and why."""

    by: str
    reason: str = ""
    at: AwareDatetime = Field(default_factory=now)


class SignOff(Record):
    """An approval, whose reason is an optional note, or an objection."""

    revision: int
    person: str
    approves: bool
    reason: str = ""
    at: AwareDatetime = Field(default_factory=now)
    lifted: Act | None = None
    """Ends an objection. If its maker did not do so, an admin overruled it."""

    @property
    def overruled(self) -> Act | None:
        return self.lifted if self.lifted and self.lifted.by != self.person else None


class ApprovalRules(Record):
    approvals: int = Field(1, ge=1, le=MOST_APPROVALS)
    critical_approvals: int = Field(1, ge=1, le=MOST_APPROVALS)
    approvers: tuple[str, ...] = ()
    """Whose approvals count. Empty for every member's."""

    def needed(self, *, critical: bool) -> int:
        return self.critical_approvals if critical else self.approvals

    def counts(self, person: str) -> bool:
        return not self.approvers or person in self.approvers
