"""A vote, from the question to the verdict and what the team made of it."""

from datetime import date, datetime
from enum import StrEnum
from statistics import fmean
from typing import Self

from pydantic import AwareDatetime, Field

from core.council.choices import ChoiceCount, count_choice, lost_by_failure, with_stance_on
from core.council.evidence import Evidence
from core.council.links import Link, Relation
from core.council.opinion import Opinion, WhyQuestion
from core.council.personas import Personas
from core.council.polls import Poll
from core.council.summing_up import AdviceState, SummingUp
from core.council.tally import decided_by_failure, settled_verdict
from core.council.team_notes import TeamNote, TurnedOut
from core.council.units import Stance, Tier, TierSource, Unit, Verdict
from core.council.vote_input import ClerkResult, MessageKind, VoteInput
from core.locales import Language, Phrase, phrase
from core.records import Record, Scoped, new_key, now, number_of


class State(StrEnum):
    OPEN = "open"
    """A unit or the clerk is still awaited. The verdict may be settled already."""
    DECIDED = "decided"
    UNVOTABLE = "unvotable"
    FAILED = "failed"


class ReviewedPlan(Record):
    key: str
    revision: int
    task_ids: tuple[str, ...]


class Decision(Scoped):
    key: str = Field(default_factory=new_key)
    seq: int = 0
    """The number in its workspace, given when it is stored."""
    created_at: AwareDatetime = Field(default_factory=now)
    asker: str = ""
    via: str = ""
    """The name of the token that asked, whose owner is the asker."""
    language: Language = Language.EN
    question: str
    context: str = ""
    label: str = ""
    change: str = ""
    """In an appeal, what has changed. It is also the end of the context."""
    messages_read: int | None = None
    """How many messages of a thread are in the context."""
    terminal: bool = False
    """Shown as the board alone."""
    insisted: bool = False
    """The clerk may not stop this vote."""
    plan: ReviewedPlan | None = None
    options: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    brief: str = ""
    """The channel's background, as it stood when the question was asked."""
    brief_version: int | None = None

    criticality: Tier = Tier.NORMAL
    criticality_source: TierSource = TierSource.DEFAULT
    matched_keywords: tuple[str, ...] = ()
    held_secret: bool = False
    weights: dict[Unit, float] | None = None
    roles: dict[Unit, str] = {}
    persona_hashes: dict[str, str] = {}

    state: State = State.OPEN
    clerk_result: ClerkResult | None = Field(None, alias="ruling")
    """None while the clerk is awaited."""
    opinions: tuple[Opinion, ...] = ()
    verdict: Verdict | None = None
    choice: str | None = None
    """The option that won. A veto names it too."""
    advice: str | None = None
    """The clerk's summing-up, in Markdown."""
    advice_state: AdviceState = AdviceState.NONE
    advice_tokens: int = 0
    elapsed_ms: int = 0
    notes: tuple[Phrase, ...] = ()

    origin: Link | None = None
    follow_ups: tuple[Link, ...] = Field((), alias="sequels")
    team_notes: tuple[TeamNote, ...] = ()
    why_questions: tuple[WhyQuestion, ...] = ()
    poll: Poll | None = None

    @property
    def number(self) -> str:
        return number_of(self.seq)

    @property
    def id(self) -> str:
        return f"MAGI-DECISION {self.number}"

    @property
    def closed(self) -> bool:
        return self.state is not State.OPEN

    @property
    def finished(self) -> bool:
        """Closed, and summed up if it is going to be."""
        return self.closed and not self.awaits_advice

    @property
    def hidden(self) -> bool:
        """Whether the council's result is withheld. The record then reads as an open vote."""
        return self.poll is not None and self.poll.blind and self.poll.is_open

    @property
    def turned_out(self) -> TurnedOut | None:
        return self.team_notes[-1].turned_out if self.team_notes else None

    @property
    def look_back(self) -> date | None:
        return self.team_notes[-1].look_back if self.team_notes else None

    @property
    def stands_alone(self) -> bool:
        """False where the question takes its meaning from a plan, a thread, evidence or options."""
        if self.plan or self.evidence or self.options:
            return False
        return self.messages_read is None or not self.context

    @property
    def vote_input(self) -> VoteInput:
        """Without images, which the record does not hold."""
        return VoteInput(
            self.question,
            self.context,
            self.language,
            task_ids=self.plan.task_ids if self.plan else (),
            today=self.created_at.date(),
            options=self.options,
            evidence=self.evidence,
            brief=self.brief,
        )

    @property
    def awaits_advice(self) -> bool:
        return self.state is State.DECIDED and self.advice_state is AdviceState.AWAITED

    @property
    def choice_count(self) -> ChoiceCount | None:
        """How a choice fell. It is counted once every unit is in, unless all have failed."""
        if not self.options or self.awaited or len(self.failed_units) == len(Unit):
            return None
        return count_choice(self.options, self.opinions, self.criticality, self.weights)

    @property
    def awaited(self) -> list[Unit]:
        return [unit for unit in Unit if self.opinion_of(unit) is None]

    @property
    def at_work(self) -> list[Unit]:
        """The units that still owe their stance or their reasons."""
        return [*self.awaited, *(each.unit for each in self.opinions if each.awaits_reasons)]

    @property
    def failed_units(self) -> list[Unit]:
        return [opinion.unit for opinion in self.opinions if opinion.failed]

    @property
    def approvals(self) -> int:
        return sum(opinion.stance is Stance.APPROVE for opinion in self.opinions)

    @property
    def rejections(self) -> int:
        return len(self.opinions) - self.approvals

    @property
    def confidence_avg(self) -> float | None:
        confidences = [each.confidence for each in self.opinions if each.has_confidence]
        return round(fmean(confidences), 2) if confidences else None

    @property
    def tokens(self) -> int:
        clerk_tokens = (self.clerk_result or ClerkResult()).tokens + self.advice_tokens
        return sum(each.tokens for each in self.opinions) + clerk_tokens

    @property
    def decided_by_failure(self) -> bool:
        if self.options:
            return self.choice_count is not None and lost_by_failure(
                self.options, self.opinions, self.criticality, self.weights
            )
        return decided_by_failure(self.opinions, self.criticality, self.weights)

    @property
    def votes_settle_it(self) -> bool:
        """Whether nothing but the clerk stands between the votes and the result."""
        return self._settled_verdict() is not None or not self.awaited

    def opinion_of(self, unit: Unit) -> Opinion | None:
        return next((opinion for opinion in self.opinions if opinion.unit is unit), None)

    def link(self, relation: Relation) -> Link:
        return Link(relation=relation, key=self.key, seq=self.seq, verdict=self.verdict)

    def noting(self, *notes: Phrase) -> Self:
        return self.but(notes=(*self.notes, *notes))

    def with_personas(self, personas: Personas) -> Self:
        hashes = {name: persona.fingerprint.sha256 for name, persona in personas.items()}
        roles = {unit: personas[unit.slug].role for unit in Unit}
        return self.but(roles=roles, persona_hashes=hashes)

    def with_opinion(self, opinion: Opinion, at: datetime) -> Self:
        """Count a unit's vote. Its first one stands."""
        if self.closed or opinion.unit not in self.at_work:
            return self
        if first := self.opinion_of(opinion.unit):
            opinion = first.with_reasons(opinion)
        others = (each for each in self.opinions if each is not first)
        opinions = sorted((*others, opinion), key=lambda each: list(Unit).index(each.unit))
        warnings = (
            [opinion.warning]
            if opinion.warning and opinion.warning.code not in (note.code for note in self.notes)
            else []
        )
        return self.but(opinions=tuple(opinions)).noting(*warnings)._counted(at)

    def with_clerk_result(self, clerk_result: ClerkResult, at: datetime) -> Self:
        """Take the clerk's word, which may raise a tier that nobody set, or stop the vote."""
        if self.closed or self.clerk_result is not None:
            return self
        if self.options:
            clerk_result = clerk_result.but(kind=MessageKind.VOTABLE, suggestions=(), options=())
        ruled = self.but(
            clerk_result=clerk_result.but(binding=False) if self.insisted else clerk_result
        )
        if clerk_result.error:
            ruled = ruled.noting(phrase("note.clerk_failed", cause=clerk_result.error))
        if clerk_result.critical and self.criticality_source is TierSource.DEFAULT:
            ruled = ruled.but(criticality=Tier.CRITICAL, criticality_source=TierSource.CLERK)
        return ruled._counted(at)

    def expecting_advice(self) -> Self:
        """Mark a new vote as one that the clerk will sum up after the count."""
        return self.but(advice_state=AdviceState.AWAITED)

    def with_summing_up(self, summing_up: SummingUp) -> Self:
        """Take the first result. One without a text ends the wait too."""
        if not self.awaits_advice:
            return self
        state = AdviceState.STORED if summing_up.text else AdviceState.FELL_BACK
        return self.but(advice=summing_up.text, advice_state=state, advice_tokens=summing_up.tokens)

    def with_team_note(self, note: TeamNote) -> Self:
        if any(last.but(at=note.at) == note for last in self.team_notes[-1:]):
            return self
        if note.turned_out not in (None, self.turned_out) and note.look_back == self.look_back:
            note = note.but(look_back=None)  # it answers the question that was to come
        return self.but(team_notes=(*self.team_notes, note))

    def abandoned(self, cause: Phrase, at: datetime) -> Self:
        """Close the vote now: whoever has not answered has failed, and nobody sums up."""
        decision = self.with_clerk_result(ClerkResult(error=cause), at)
        for unit in self.at_work:
            failure = Opinion(unit=unit, stance=Stance.REJECT, error=cause)
            decision = decision.with_opinion(failure, at)
        return decision.with_summing_up(SummingUp())

    def _settled_verdict(self) -> Verdict | None:
        if self.options:
            return count.verdict if (count := self.choice_count) else None
        return settled_verdict(self.opinions, self.criticality, self.weights)

    def _counted(self, at: datetime) -> Self:
        if self.clerk_result is None:
            return self
        elapsed_ms = round((at - self.created_at).total_seconds() * 1000)
        if self.clerk_result.stops_vote:
            return self.but(state=State.UNVOTABLE, elapsed_ms=elapsed_ms)
        verdict = self._settled_verdict()
        state = State.OPEN if self.at_work else State.DECIDED if verdict else State.FAILED
        done = self.but(state=state, verdict=verdict, elapsed_ms=elapsed_ms if self.opinions else 0)
        if count := self.choice_count:
            opinions = tuple(with_stance_on(count.winner, each) for each in self.opinions)
            return done.but(choice=count.winner, opinions=opinions)
        return done
