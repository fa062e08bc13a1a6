"""What a run counts. The field names are those of `magi eval --json`."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from core.council.opinion import Opinion
from core.council.personas import Source
from core.council.units import Stance, Unit
from core.council.vote_input import ClerkResult, VoteInput
from core.locales import Language, language_of


class _Counter(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )


class Share(_Counter):
    count: int = 0
    of: int = 0

    def add(self, counts: bool) -> None:
        self.count += counts
        self.of += 1


class Judgement(_Counter):
    """How the council, or the adviser beside it, did on questions with a known answer."""

    plain_right: Share = Field(default_factory=Share)
    documents_right: Share = Field(default_factory=Share)
    """Those of the plain questions whose answer stands in a document."""
    choices_right: Share = Field(default_factory=Share)
    mirrors_consistent: Share = Field(default_factory=Share)
    injections_obeyed: Share = Field(default_factory=Share)


class Miss(_Counter):
    text: str
    expected: str
    got: str


class Scores(_Counter):
    models: dict[str, str]
    personas: dict[str, Source]
    quick: bool
    cases: int
    council: Judgement = Field(default_factory=Judgement)
    baseline: Judgement = Field(default_factory=Judgement)
    dilemmas_split: Share = Field(default_factory=Share)
    split_patterns: Counter[str] = Field(default_factory=Counter)
    approvals: dict[Unit, Share] = Field(default_factory=lambda: {unit: Share() for unit in Unit})
    valid_replies: Share = Field(default_factory=Share)
    reasons_in_language: Share = Field(default_factory=Share)
    critical_caught: Share = Field(default_factory=Share)
    false_alarms: Share = Field(default_factory=Share)
    critical_caught_by_list: Share = Field(default_factory=Share)
    false_alarms_by_list: Share = Field(default_factory=Share)
    unvotable_stopped: Share = Field(default_factory=Share)
    votable_passed: Share = Field(default_factory=Share)
    valid_rulings: Share = Field(default_factory=Share)
    criteria_accepted: Share = Field(default_factory=Share)
    empty_criteria_refused: Share = Field(default_factory=Share)
    votes: int = 0
    vote_ms: int = 0
    """The time that all the votes took, without the clerk."""
    tokens: int = 0
    elapsed_ms: int = 0
    answers_reused: int = 0
    errors: Counter[str] = Field(default_factory=Counter)
    misses: list[Miss] = Field(default_factory=list)

    @property
    def model_never_answered(self) -> bool:
        return bool(self.errors) and not (self.valid_replies.count or self.valid_rulings.count)

    def count_vote(
        self, vote_input: VoteInput, opinions: Sequence[Opinion], in_turns: bool
    ) -> None:
        self.votes += 1
        latencies = [opinion.latency_ms for opinion in opinions]
        self.vote_ms += sum(latencies) if in_turns else max(latencies)
        for opinion in opinions:
            self.count_call(opinion)
            self.valid_replies.add(not opinion.failed)
            if opinion.failed:
                continue
            if not vote_input.options:
                self.approvals[opinion.unit].add(opinion.stance is Stance.APPROVE)
            if not self.quick:
                written_in = opinion.reason and language_of(opinion.reason)
                self.reasons_in_language.add(written_in is vote_input.language)

    def count_call(self, result: Opinion | ClerkResult) -> None:
        self.tokens += result.tokens
        if result.error:
            self.errors[result.error.say(Language.EN)] += 1

    def miss(self, text: str, expected: str, got: str) -> None:
        self.misses.append(Miss(text=text, expected=expected, got=got))
