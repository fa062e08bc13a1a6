"""The votes behind the statistics as CSV. It names no person, and no cell is a formula."""

import csv
from collections.abc import Iterable
from datetime import UTC
from io import StringIO

from core.archive.markdown import one_line
from core.council.decision import Decision
from core.council.digest import digest_of, tokens_spent
from core.council.matters import continued
from core.council.units import Unit
from core.text.folding import normalized

_COLUMNS = (
    *("number", "asked_at", "channel", "kind", "continues", "question", "label", "tier"),
    *("verdict", "choice", *(unit.slug for unit in Unit), "lone_dissenter", "poll_winner"),
    *("went_ahead", "option_taken", "why", "followed", "turned_out", "outcome", "tokens"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def header() -> str:
    return _written([_COLUMNS])


def rows(decisions: Iterable[Decision]) -> str:
    every = map(_cells, decisions)
    return _written([_text(cells.get(name)) for name in _COLUMNS] for cells in every)


def _cells(decision: Decision) -> dict[str, object]:
    digest, origin = digest_of(decision), continued(decision)
    cells: dict[str, object] = {
        "number": decision.seq,
        "asked_at": f"{decision.created_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "channel": decision.channel,
        "kind": "plan review" if decision.plan else origin.relation if origin else "question",
        "continues": origin and origin.seq,
        "question": decision.question,
        "label": decision.label,
        "tier": decision.criticality,
        "verdict": decision.verdict,
        "choice": decision.choice,
        **{x.unit.slug: "failed" if x.failed else x.stance for x in decision.opinions},
        "lone_dissenter": digest.lone_dissenter,
        "poll_winner": decision.poll and decision.poll.winner,
        "followed": digest.followed,
        "turned_out": digest.turned_out,
        "tokens": tokens_spent(decision),
    }
    for note in decision.team_notes[-1:]:
        cells |= {"went_ahead": note.went_ahead, "option_taken": note.option}
        cells |= {"why": note.why, "outcome": note.outcome}
    return cells


def _text(value: object) -> str:
    """An apostrophe tells a spreadsheet that what follows is text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else one_line(str(value)).strip()
    return f"'{text}" if normalized(text).startswith(_FORMULA_STARTS) else text


def _written(lines: Iterable[Iterable[str]]) -> str:
    out = StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(lines)
    return out.getvalue()
