"""The columns that repeat parts of a decision, so that it is found and counted without its body."""

from datetime import date
from typing import Any

from pydantic import TypeAdapter

from core.council.decision import Decision
from core.council.digest import Digest, digest_of, tokens_spent
from core.council.matters import standing_votes
from core.text.folding import normalized

DIGEST = TypeAdapter(Digest)

_LARGEST = 2**31 - 1
_EPOCH = date(1970, 1, 1).toordinal()


def columns_of(decision: Decision) -> dict[str, Any]:
    notes = (f"{note.why} {note.outcome}" for note in decision.team_notes)
    texts = (decision.question, decision.label, decision.context, *decision.options, *notes)
    day = _EPOCH + int(decision.created_at.timestamp() // 86400)
    return {
        "search": folded("\n".join(texts)),
        "label": folded(decision.label),
        "verdict": str(decision.verdict or ""),
        "turned_out": str(decision.turned_out or ""),
        "day": _between(1, day, date.max.toordinal()),
        "counted": len(standing_votes([decision])),  # `mark_counted` corrects it among several
        "digest": DIGEST.dump_json(digest_of(decision)).decode(),
        "tokens": _between(0, tokens_spent(decision), _LARGEST),
    }


def folded(text: str) -> str:
    """Text as searches compare it: without case or full-width forms."""
    return normalized(text).casefold().replace("\0", "")


def _between(low: int, value: int, high: int) -> int:
    """An imported record may hold any number, and a column may not."""
    return max(low, min(value, high))
