"""A decision's tally, and the JSON that `--json` and exports offer."""

from typing import Any

from pydantic import Field

from core.council.decision import Decision, State
from core.council.opinion import WhyQuestion
from core.council.units import Unit
from core.locales import Phrase, phrase, verbatim
from core.records import Record

_STATED_TALLY = "transfer.tally_alone"


class Tally(Record):
    approve: int = Field(ge=0, le=len(Unit))
    reject: int = Field(ge=0, le=len(Unit))

    def __str__(self) -> str:
        return f"{self.approve}:{self.reject}"

    @property
    def as_note(self) -> Phrase:
        """For a decision that is imported without the opinions to count."""
        return phrase(_STATED_TALLY, **self.model_dump())


def tally_of(decision: Decision) -> Tally | None:
    """None for a decision that was imported with neither all of its opinions nor a tally."""
    if decision.state is not State.DECIDED or not decision.awaited:
        return Tally(approve=decision.approvals, reject=decision.rejections)
    stated = (note.args for note in decision.notes if note.code == _STATED_TALLY)
    return next(map(Tally.model_validate, stated), None)


def unanimity_of(decision: Decision) -> bool | None:
    if (tally := tally_of(decision)) is None:
        return None
    if decision.options and decision.choice is None:
        return False
    return len(Unit) in (tally.approve, tally.reject) and not decision.failed_units


def exported_json(decision: Decision) -> dict[str, Any]:
    """With the texts of the evidence too, so that an import loses nothing."""
    record = decision_json(decision)
    for evidence, fields in zip(decision.evidence, record["evidence"], strict=True):
        fields |= {"text": evidence.text, "whyCode": evidence.why and evidence.why.model_dump()}
    return record


def decision_json(decision: Decision) -> dict[str, Any]:
    """The stored record with its derived figures, and its notes and errors put into words."""
    record = decision.model_dump(mode="json")
    for opinion, fields in zip(decision.opinions, record["opinions"], strict=True):
        fields["errorCode"] = fields["error"]
        fields["error"] = opinion.error and opinion.error.say(decision.language)
    if (poll := decision.poll) is not None:
        counts = None if poll.is_open else poll.counts(decision.options)
        record["poll"] |= {"counts": counts, "winner": poll.winner}
    tally = tally_of(decision)
    return {
        "key": decision.key,
        "id": decision.id,
        **record,
        "evidence": [
            {"name": x.name, "read": x.read.value, "why": x.why and x.why.say(decision.language)}
            for x in decision.evidence
        ],
        "tally": tally and tally.model_dump(),
        "verdictLabel": decision.verdict and decision.verdict.label,
        "unanimity": unanimity_of(decision),
        "confidenceAvg": decision.confidence_avg,
        "tokens": decision.tokens,
        "notes": [note.say(decision.language) for note in decision.notes],
        "noteCodes": record["notes"],
    }


def decision_from_json(fields: dict[str, Any]) -> Decision:
    """Undo `decision_json`, all but the texts of the evidence."""
    opinions = [each | {"error": each["errorCode"]} for each in fields["opinions"]]
    evidence = [x | {"why": x["why"] and verbatim(x["why"])} for x in fields["evidence"]]
    return Decision.model_validate(
        fields | {"opinions": opinions, "evidence": evidence, "notes": fields["noteCodes"]}
    )


def why_json(decision: Decision, question: WhyQuestion) -> dict[str, Any]:
    answers = [
        each.model_dump(mode="json") | {"error": each.error and each.error.say(decision.language)}
        for each in question.explanations
    ]
    return {"key": decision.key, "id": decision.id, "question": question.text, "answers": answers}
