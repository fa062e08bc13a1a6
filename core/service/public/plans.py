"""Plans, as programs see them."""

import json
from collections.abc import Sequence
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from core.council.decision import Decision
from core.locales import Language, Phrase, Refusal
from core.method.problems import Problem
from core.method.review import PostedPlan, ReviewState
from core.method.writing import template
from core.service.public.base import Answer, Failure, Request, Text, storable
from core.service.public.votes import PublicDecision, public_decision


class PlanRequest(Request):
    """Give either `plan` or `text`."""

    plan: dict[str, Any] | None = None
    """The plan as JSON. `magi plan schema` describes it."""
    text: Text | None = None
    """The plan as a document. `magi plan template` shows one."""
    key: Text | None = None
    """The key of the plan that this one revises."""
    session: Text | None = Field(None, max_length=255)
    """In place of `key`: any name for a conversation, whose next try revises its plan."""

    @model_validator(mode="after")
    def _one_notation(self) -> Self:
        if (self.plan is None) == (self.text is None):
            raise ValueError("give either plan or text")
        storable(self.document)
        return self

    @property
    def document(self) -> str:
        return json.dumps(self.plan, ensure_ascii=False) if self.text is None else self.text


class PlanProblem(Answer):
    path: str
    """Such as `tasks[1].doneWhen`; empty for the plan as a whole."""
    rule: str
    message: str
    """Says how to mend it."""
    line: int | None = None

    @classmethod
    def of(cls, problem: Problem) -> Self:
        message = problem.message.say(Language.EN)
        return cls(path=problem.path, rule=problem.rule, message=message, line=problem.line)


class PlanFailure(Failure):
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    problems: tuple[PlanProblem, ...] = ()
    """Left out, like the next two, where the request is at fault and not the plan."""
    summary: tuple[str, ...] = ()
    """Each kind of problem once."""
    template: str = ""
    """A small valid plan."""


class PlanRefused(Refusal):
    def __init__(
        self, reason: Phrase, problems: Sequence[PlanProblem], summary: Sequence[Phrase]
    ) -> None:
        super().__init__(reason)
        self.failure = PlanFailure(
            error=reason.say(Language.EN),
            problems=tuple(problems),
            summary=tuple(each.say(Language.EN) for each in summary),
            template=template(Language.EN),
        )


class Approval(Answer):
    by: str
    note: str


class Objection(Answer):
    by: str
    reason: str
    revision: int
    """The one that it was made to. It stands until its maker lifts it or approves."""


class PlanStatus(Answer):
    key: str
    id: str
    seq: int
    revision: int
    state: ReviewState
    waiting: bool
    """Whether it is people's turn, as it is when only objections to earlier revisions stand."""
    approvals: tuple[Approval, ...]
    objections: tuple[Objection, ...]
    council: PublicDecision | None
    """The council's review of this revision. It advises; only people sign off."""
    url: str | None
    """The plan's card, once it has been posted."""
    text: str
    """This revision, as Markdown."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, posted: PostedPlan, review: Decision | None, url: str | None, text: str) -> Self:
        return cls(
            key=posted.key,
            id=posted.id,
            seq=posted.seq,
            revision=posted.revision,
            state=posted.state,
            waiting=awaits_people(posted),
            approvals=tuple(Approval(by=s.person, note=s.reason) for s in posted.approvals),
            objections=tuple(
                Objection(by=s.person, reason=s.reason, revision=s.revision)
                for s in posted.objections
            ),
            council=public_decision(review) if review else None,
            url=url,
            text=text,
        )


def awaits_people(posted: PostedPlan) -> bool:
    return posted.under_review and all(s.revision < posted.revision for s in posted.objections)
