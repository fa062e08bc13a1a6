"""A decision as the JSON that `--json` and exports offer."""

from typing import Any

from core.council.decision import Decision


def decision_json(decision: Decision) -> dict[str, Any]:
    """The stored record with its derived figures, and its notes and errors put into words."""
    record = decision.model_dump(mode="json")
    for opinion, fields in zip(decision.opinions, record["opinions"], strict=True):
        fields["errorCode"] = fields["error"]
        fields["error"] = opinion.error and opinion.error.say(decision.language)
    return {
        "key": decision.key,
        "id": decision.id,
        **record,
        "tally": {"approve": decision.approvals, "reject": decision.rejections},
        "verdictLabel": decision.verdict and decision.verdict.label,
        "unanimity": decision.unanimous,
        "confidenceAvg": decision.confidence_avg,
        "tokens": decision.tokens,
        "notes": [note.say(decision.language) for note in decision.notes],
        "noteCodes": record["notes"],
    }
