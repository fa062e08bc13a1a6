"""Votes and the history, as programs see them."""

from typing import Literal, Self

from pydantic import AwareDatetime, Base64Bytes, ConfigDict, Field, model_validator

from core.council.decision import Decision, State
from core.council.new_decisions import CONTEXT_LIMIT, LABEL_LIMIT, QUESTION_LIMIT, Asked
from core.council.opinion import Fingerprint
from core.council.polls import TeamVote
from core.council.report import Tally, decision_json
from core.council.team_notes import TeamNote
from core.council.units import Stance, Tier, TierSource, Unit, Verdict
from core.method.review import PostedPlan, ReviewState
from core.service.public.base import Answer, Request, Text
from core.service.upload import Upload
from core.service.votes.material import Material

_QUESTION_SHOWN = 120
_MOST_FILES = 50


class AttachedFile(Request):
    """Give either `text` or `base64`."""

    name: Text = Field(min_length=1, max_length=255)
    text: Text | None = None
    base64: Base64Bytes | None = None
    """For a PDF, an image or any other file that is not text."""

    @model_validator(mode="after")
    def _one_content(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        return self

    @property
    def upload(self) -> Upload:
        return Upload.of(self.name, self.base64 or (self.text or "").encode())


class VoteRequest(Request):
    question: Text = Field(min_length=1, max_length=QUESTION_LIMIT)
    """A question that yes or no can answer."""
    context: Text = Field("", max_length=CONTEXT_LIMIT)
    """What the units should know."""
    criticality: Tier | None = None
    """A critical matter needs all three units. Left out, MAGI judges it from the words."""
    label: Text = Field("", max_length=LABEL_LIMIT)
    """A short tag for the record."""
    options: tuple[Text, ...] = ()
    """To choose among, in place of yes or no."""
    files: tuple[AttachedFile, ...] = Field((), max_length=_MOST_FILES)
    """For the units to read, the most important first."""
    terminal: bool = False
    """Show only the board on the card."""
    force: bool = False
    """Vote even if the clerk objects to the question."""

    @property
    def asked(self) -> Asked:
        return Asked(self.question, self.context, self.label, self.criticality, self.options)

    @property
    def material(self) -> Material:
        return Material([each.upload for each in self.files])


class VoteAccepted(Answer):
    id: str
    """The decision's key, by which its result is found."""
    display_id: str
    question: str
    context: str
    criticality: Tier
    criticality_source: TierSource
    matched_keywords: tuple[str, ...]
    started_at: AwareDatetime
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, decision: Decision) -> Self:
        identity = {"id": decision.key, "display_id": decision.id}
        return cls.model_validate(dict(decision) | identity | {"started_at": decision.created_at})


class WhyRequest(Request):
    id: Text = Field(min_length=1)
    """The decision's key or number."""
    question: Text = Field(min_length=1, max_length=QUESTION_LIMIT)
    unit: Unit | None = None
    """Left out, every unit that voted answers."""


class WhyAccepted(Answer):
    id: str
    index: int
    """The question's place in the decision's `whyQuestions`."""
    warnings: tuple[str, ...] = ()


class PublicOpinion(Answer):
    """One unit's vote. It has the other fields of `magi show --json` too."""

    model_config = ConfigDict(extra="allow")

    unit: Unit
    stance: Stance
    confidence: float
    reason: str
    error: str | None
    """Why the unit failed, which counts as a rejection."""
    persona: Fingerprint | None


class PublicPoll(Answer):
    """The team's vote. Until `closedAt`, only `voters` tells anything of it."""

    opened_by: str
    closes_at: AwareDatetime
    anonymous: bool
    blind: bool
    """It began with the question, so the council's result is withheld until the close."""
    voters: int
    closed_at: AwareDatetime | None
    votes: tuple[TeamVote, ...]
    counts: dict[str, int] | None
    """The votes for `yes` and `no`, or for each option."""
    winner: str | None
    """Null for a tie too."""


class PublicDecision(Answer):
    """A vote. It has the other fields of `magi show --json` too."""

    model_config = ConfigDict(extra="allow")

    key: str
    id: str
    seq: int
    created_at: AwareDatetime
    question: str
    criticality: Tier
    state: State
    """`open` until the vote has ended and, where a poll hides the council, until that closes."""
    verdict: Verdict | None
    choice: str | None
    """The option that won, where there were options."""
    advice: str | None
    """The summing-up, which comes a moment after the verdict."""
    tally: Tally | None
    opinions: tuple[PublicOpinion, ...]
    elapsed_ms: int
    notes: tuple[str, ...]
    poll: PublicPoll | None
    team_notes: tuple[TeamNote, ...]
    """What the team did and how it turned out. The last one counts."""


def public_decision(decision: Decision) -> PublicDecision:
    """Whatever a program is told of a vote's opinions or result comes from here."""
    return PublicDecision.model_validate(decision_json(decision))


class HistoryLine(Answer):
    key: str
    id: str
    seq: int
    created_at: AwareDatetime
    question: str
    """Its first 120 characters."""
    criticality: Tier
    state: State
    verdict: Verdict | None
    tally: Tally | None
    url: str | None = None
    """The address of its card in chat."""

    @classmethod
    def of(cls, decision: PublicDecision, url: str | None) -> Self:
        question = decision.question[:_QUESTION_SHOWN]
        return cls.model_validate(dict(decision) | {"question": question, "url": url})


class PlanLine(Answer):
    key: str
    id: str
    seq: int
    created_at: AwareDatetime
    goal: str
    revision: int
    state: ReviewState
    url: str | None
    """The address of its card in chat."""

    @classmethod
    def of(cls, plan: PostedPlan, url: str | None) -> Self:
        return cls.model_validate(dict(plan) | {"id": plan.id, "state": plan.state, "url": url})


class HistoryPage(Answer):
    items: tuple[PublicDecision, ...]
    """Newest first."""
    summary: tuple[HistoryLine, ...]
    """The same decisions in brief."""
    has_older: bool
    plans: tuple[PlanLine, ...]
    """Newest first. A plan has no verdict, label or outcome, so none passes those filters."""
    has_older_plans: bool


class Cleared(Answer):
    cleared: Literal[True] = True
    count: int
