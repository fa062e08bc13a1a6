"""The three units and the words that the council decides in."""

from enum import StrEnum


class Unit(StrEnum):
    MELCHIOR = "MELCHIOR-1"
    BALTHASAR = "BALTHASAR-2"
    CASPER = "CASPER-3"

    @property
    def slug(self) -> str:
        """The name in file names and settings."""
        return self.name.lower()


class Stance(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"


class Tier(StrEnum):
    NORMAL = "normal"
    CRITICAL = "critical"


class TierSource(StrEnum):
    EXPLICIT = "explicit"
    KEYWORD = "keyword"
    CLERK = "clerk"
    PLAN = "plan"
    DEFAULT = "default"


class Verdict(StrEnum):
    APPROVE = "APPROVE"
    REJECT = "REJECT"
    VETO = "VETO"

    @property
    def label(self) -> str:
        """The word on the board, the same in every language."""
        return {"APPROVE": "承認", "REJECT": "拒否", "VETO": "否決"}[self]


def unit_named(text: str) -> Unit | None:
    """The one unit whose name stands in the text."""
    named = [unit for unit in Unit if unit.slug in text.lower()]
    return named[0] if len(named) == 1 else None
