"""What one unit said."""

from pydantic import Field, JsonValue

from core.council.units import Stance, Unit
from core.locales import Phrase
from core.records import Record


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
