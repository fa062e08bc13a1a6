"""A decision's JSON made fit for the ledger, whether we wrote it or the MAGI plugin did.

The plugin's lines lack most fields and hold notes and errors as plain text. What is absent is
worked out from what is there; what is present and wrong is left for validation to name.
"""

import hashlib
import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core.council.decision import Decision, State
from core.council.report import Tally, tally_of
from core.council.summing_up import SummingUp
from core.council.tally import settled_verdict
from core.council.units import Stance, Tier, TierSource, Unit, Verdict
from core.locales import Language, Phrase, language_of, phrase, verbatim
from core.records import HIGHEST_NUMBER, Record

Json = dict[str, Any]

_NUMBER_IN_ID = re.compile(r"No\.\s?(\d{1,9})\b")
_UNITS = {name: unit for unit in Unit for name in (unit.value, unit.name)}
_VERDICTS = {name: verdict for verdict in Verdict for name in (verdict.value, verdict.label)}
_MOMENT = TypeAdapter(datetime)


class _StatedTally(Record):
    tally: Tally | None = None


def read_decision(given: Json) -> Decision:
    """Raises ValueError. The decision is closed, and its number is 0 if the line has none."""
    fields = _present(given)
    worded = {
        "notes": _notes(fields),
        "evidence": [*map(_evidence, _listed(fields.get("evidence")))],
    }
    decision = Decision.model_validate(fields | _identity(fields) | _judgement(fields) | worded)
    if not decision.question.strip():
        raise ValueError("question: it is blank")
    if not 0 <= decision.seq <= HIGHEST_NUMBER:
        raise ValueError(f"seq: must be between 1 and {HIGHEST_NUMBER}")
    if len({opinion.unit for opinion in decision.opinions}) < len(decision.opinions):
        raise ValueError("opinions: a unit votes twice")
    if "state" not in fields:
        decision = _concluded(decision, fields)
    if decision.state is State.DECIDED and not decision.verdict:
        raise ValueError("verdict: a decided vote needs one")
    tally_of(decision)  # a tally in a note must be readable now, not when a card is drawn
    if decision.hidden:  # the council's part is in a line of its own
        return decision
    # No job comes with an imported vote, so nothing else would ever close it or sum it up.
    if decision.closed:
        return decision.with_summing_up(SummingUp())
    last_heard = decision.created_at + timedelta(milliseconds=decision.elapsed_ms)
    return decision.abandoned(phrase("note.interrupted"), last_heard)


def can_be_said(sentence: Phrase) -> bool:
    try:
        sentence.say(Language.EN)
    except (LookupError, OSError, ValueError):
        return False
    return True


def _identity(fields: Json) -> Json:
    number = _NUMBER_IN_ID.search(str(fields.get("id", "")))
    found = {
        "key": str(fields.get("key", "")) or _digest(fields),
        "seq": fields.get("seq", number[1] if number else 0),
        "language": fields.get("language") or language_of(str(fields.get("question", ""))),
    }
    if "createdAt" in fields:
        found["createdAt"] = _moment(fields["createdAt"])
    return found


def _judgement(fields: Json) -> Json:
    named = fields.get("verdict") or fields.get("verdictLabel")
    verdict = _VERDICTS.get(str(named).strip().upper(), named)
    keywords = _listed(fields.get("matchedKeywords"))
    tier = Tier.CRITICAL if verdict is Verdict.VETO else Tier.NORMAL
    source = TierSource.KEYWORD if keywords else TierSource.DEFAULT
    return {
        "verdict": verdict,
        "criticality": _word(fields.get("criticality", tier)),
        "criticalitySource": _word(fields.get("criticalitySource", source)),
        "matchedKeywords": keywords,
        "elapsedMs": _whole(fields.get("elapsedMs", 0)),
        "opinions": [_opinion(each) for each in _listed(fields.get("opinions"))],
    }


def _notes(fields: Json) -> list[Phrase]:
    texts, codes = _listed(fields.get("notes")), _listed(fields.get("noteCodes"))
    if len(codes) != len(texts):
        return [verbatim(_text(text)) for text in texts]
    return [_sentence(text, code) for text, code in zip(texts, codes, strict=True)]


def _evidence(given: object) -> object:
    if not isinstance(given, dict):
        return given
    fields = _present(given)
    why = fields.get("why")
    return fields | {"why": _sentence(why, fields.get("whyCode")) if why else None}


def _opinion(given: object) -> object:
    if not isinstance(given, dict):
        return given
    fields = _present(given)
    error, unit = fields.get("error"), fields.get("unit")
    return _present(
        fields
        | {
            "unit": _UNITS.get(str(unit).strip().upper(), unit),
            "stance": _word(fields.get("stance", Stance.REJECT if error else None)),
            "key_factors": _listed(fields.get("key_factors")),
            "risks": _listed(fields.get("risks")),
            "caveats": "; ".join(map(_text, _listed(fields.get("caveats")))),
            "latencyMs": _whole(fields.get("latencyMs", 0)),
            "error": _sentence(error, fields.get("errorCode")) if error else None,
            "tool_calls": [_tool_call(each) for each in _listed(fields.get("tool_calls"))],
            "persona": _fingerprint(fields.get("persona")),
            "contract": _fingerprint(fields.get("contract")),
        }
    )


def _tool_call(given: object) -> object:
    if not isinstance(given, dict):
        return given
    fields = _present(given)
    output, latency = fields.get("output", ""), fields.get("latencyMs", 0)
    return fields | {"output": _text(output), "latencyMs": _whole(latency)}


def _fingerprint(given: object) -> Json | None:
    if given is None:
        return None
    fields = _present(given) if isinstance(given, dict) else {"sha256": given}
    return {"source": "", "sha256": ""} | fields


def _concluded(decision: Decision, fields: Json) -> Decision:
    """Give a state to a line that has none. A verdict that it states is never recounted."""
    if not decision.verdict and not decision.opinions:
        raise ValueError("the decision has neither a verdict nor opinions")
    counted = settled_verdict(decision.opinions, decision.criticality, decision.weights)
    if verdict := decision.verdict or counted:
        decided = decision.but(state=State.DECIDED, verdict=verdict)
        stated = _StatedTally.model_validate(fields).tally if decided.awaited else None
        return decided.noting(stated.as_note) if stated else decided
    return decision if decision.awaited else decision.but(state=State.FAILED)


def _sentence(text: object, code: object) -> Phrase:
    """The code keeps a sentence translatable; its words serve where the code is unknown."""
    coded = Phrase.model_validate(code) if code else None
    return coded if coded and can_be_said(coded) else verbatim(_text(text))


def _moment(given: object) -> object:
    """ISO text, or seconds or milliseconds since 1970. A time without a zone is UTC."""
    try:
        moment = _MOMENT.validate_python(given)
    except ValidationError:
        return given
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _digest(fields: Json) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:32]


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _whole(value: object) -> object:
    return round(value) if isinstance(value, float) else value
