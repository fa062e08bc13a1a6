"""What one unit said."""

from pydantic import Field, JsonValue

from core.council.units import Stance, Unit
from core.locales import Phrase, phrase
from core.records import Record

_NO_REASONS = "note.no_reasons"


class Fingerprint(Record):
    """Which text of a persona or of the contract was in force."""

    source: str
    sha256: str


class ToolCall(Record):
    """One use of an ability."""

    tool: str
    args: dict[str, JsonValue] = {}
    ok: bool = True
    output: str = ""
    latency_ms: int = 0


class Fix(Record):
    """A flaw in one task of a plan, and the change that would mend it."""

    task: str
    flaw: str
    fix: str


class Opinion(Record):
    """A unit's vote. A failed unit rejects, with an error and no reason."""

    unit: Unit
    stance: Stance
    confidence: float = Field(0, ge=0, le=1)
    reason: str = ""
    key_factors: tuple[str, ...] = Field((), alias="key_factors")
    risks: tuple[str, ...] = ()
    caveats: str = ""
    """What would change this vote."""
    worries: tuple[str, ...] = ()
    """In a plan's review, the ids of the tasks that worry the unit."""
    analysis: str = ""
    """The unit's working. Only a hosted model gives this and the six fields after it."""
    headline: str = ""
    next_step: str = Field("", alias="next_step")
    quotes: tuple[str, ...] = ()
    """Only those that were found in the material."""
    findings: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    ranking: tuple[str, ...] = ()
    """In a choice, the options from best to worst."""
    acceptable: tuple[str, ...] = ()
    images_dropped: bool = False
    """The vote had images, which this unit's model could not take."""
    warning: Phrase | None = None
    """The model read only part of the prompt, or gave no reasons."""
    awaits_reasons: bool = False
    """The stance is final, and the rest is still being written."""

    latency_ms: int = 0
    model: str = ""
    tokens: int = 0
    error: Phrase | None = None
    tool_calls: tuple[ToolCall, ...] = Field((), alias="tool_calls")
    persona: Fingerprint | None = None
    contract: Fingerprint | None = None

    @property
    def failed(self) -> bool:
        return self.error is not None

    @property
    def has_confidence(self) -> bool:
        """A unit states it with its reasons."""
        gave_none = self.warning is not None and self.warning.code == _NO_REASONS
        return not (self.failed or self.awaits_reasons or gave_none)

    @property
    def gist(self) -> str:
        return self.headline or self.reason

    def with_reasons(self, whole: "Opinion") -> "Opinion":
        """The stance has been counted, so it stands whatever became of the second call."""
        if whole.awaits_reasons:
            return self
        if whole.failed or whole.stance is not self.stance:
            warning = phrase(_NO_REASONS, cause=whole.error or "")
            kept = self.but(awaits_reasons=False, warning=warning)
        else:
            kept = whole
        return kept.but(
            tokens=self.tokens + whole.tokens, latency_ms=self.latency_ms + whole.latency_ms
        )


class Explanation(Record):
    """A unit's answer. It changes no vote."""

    unit: Unit
    answer: str = ""
    new_facts: bool = False
    """The question brought facts that the vote did not have, which call for an appeal."""
    tokens: int = 0
    error: Phrase | None = None


class WhyQuestion(Record):
    """A question to some of the units about their votes."""

    text: str
    by: str
    via: str = ""
    """The name of the token that asked."""
    units: tuple[Unit, ...]
    explanations: tuple[Explanation, ...] = ()
    """Empty until all of them have answered."""
