"""Decisions whose votes were read from replies, as they are in a real vote."""

import json
from datetime import UTC, datetime

from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.replies import read_reply
from core.council.vote_input import ClerkResult
from core.locales import phrase
from core.prompts.prompt import Answer
from core.records import TERMINAL

TUESDAY = datetime(2026, 3, 3, 9, tzinfo=UTC)
FAIL = None


def worked(stance, name="One", **fields):
    return {
        "analysis": f"{name}'s working.",
        "findings": [f"{name}'s finding."],
        "stance": stance,
        "headline": f"{name} says {stance}.",
        "next_step": f"{name}'s step.",
        **fields,
    }


def ranked(ranking, acceptable=None):
    """Options are single letters: `ranked("bac", "ba")`."""
    accepted = ranking if acceptable is None else acceptable
    return {
        "ranking": list(ranking),
        "acceptable": list(accepted),
        "headline": f"Take {ranking[0]}.",
    }


def decided(*replies, **fields):
    fields = {"seq": 7, "question": "Ship it?", "clerk_result": ClerkResult(), **fields}
    return counted(Decision(**TERMINAL.model_dump(), created_at=TUESDAY, **fields), *replies)


def counted(decision, *replies):
    for unit, reply in zip(decision.awaited, replies, strict=False):
        if reply is FAIL:
            opinion = Opinion(unit=unit, stance="reject", error=phrase("note.gave_up"))
        else:
            opinion = read_reply(Answer(json.dumps(reply), 0), unit, decision.vote_input)
        decision = decision.with_opinion(opinion, TUESDAY)
    return decision
