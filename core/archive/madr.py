"""Decisions as Markdown Architectural Decision Records (MADR), and their index.

The same decision always gives the same text, so that a repository shows only real changes.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC
from functools import partial
from urllib.parse import quote

from core.archive import markdown
from core.archive.markdown import facts, fenced, inline
from core.council.decision import Decision
from core.council.matters import continued
from core.council.report import tally_of
from core.locales import Language, say
from core.records import number_of
from core.text.folding import normalized

INDEX = "index.md"

_SLUG_LENGTH = 50
_SEAL = "\n<!-- Written by MAGI, which leaves this file alone once it is edited. {} -->\n"
_SEAL_START = _SEAL.partition("{}")[0]
_HEAD = re.compile(r"---\nstatus: (.*)\ndate: (.*)\n---\n\n# (.*)")


@dataclass(frozen=True)
class RecordFile:
    name: str
    subject: str
    """What it is the record of, such as a decision's key."""
    body: str

    @property
    def text(self) -> str:
        return _sealed(self.subject, self.body)

    def may_replace(self, text: str) -> bool:
        """Whether that text is our own record of the same subject, just as we wrote it."""
        return text == _sealed(self.subject, text.rpartition(_SEAL_START)[0])


def has_record(decision: Decision) -> bool:
    """The review of a plan belongs to its plan."""
    return decision.closed and decision.verdict is not None and not decision.plan


def record_of(decision: Decision, successor: Decision | None) -> RecordFile:
    """`successor` is a later vote on the same matter."""
    words = re.findall(r"[^\W_]+", normalized(decision.question).lower())
    slug = "-".join(words)[:_SLUG_LENGTH].rstrip("-") or "decision"
    body = "\n\n".join(filter(None, _paragraphs(decision, successor)))
    return RecordFile(f"{decision.seq:04d}-{slug}.md", decision.key, f"{body}\n")


def index_row(name: str, text: str) -> str | None:
    """None for a file that we did not write. One that was edited since is still listed."""
    number, head = name.partition("-")[0], _HEAD.match(text)
    if not (head and number.isdecimal() and _SEAL_START in text):
        return None
    status, day, title = head.groups()
    return f"| {number} | [{title}]({quote(name)}) | {status} | {day} |"


def index_of(rows: Iterable[str], language: Language) -> RecordFile:
    in_order = sorted(rows, key=lambda row: (int(row.split()[1]), row))
    table = "\n".join((say(language, "records.index_columns"), "|---|---|---|---|", *in_order))
    return RecordFile(INDEX, INDEX, f"# {say(language, 'records.index')}\n\n{table}\n")


def _sealed(subject: str, body: str) -> str:
    return body + _SEAL.format(hashlib.sha256(f"{subject}\n{body}".encode()).hexdigest()[:16])


def _paragraphs(decision: Decision, successor: Decision | None) -> Iterator[str]:
    language, notes = decision.language, decision.team_notes
    words, origin = partial(say, language), continued(decision)
    day = (notes[-1].at if notes else decision.created_at).astimezone(UTC).date()
    yield f"---\nstatus: {_status(decision, successor)}\ndate: {day}\n---"
    yield f"# {inline(decision.question)}"
    yield f"## {words('records.context')}"
    yield facts(language, ("form.question", decision.question))
    yield decision.context and fenced(decision.context)
    yield f"## {words('records.options')}"
    offered = decision.options or (words("records.go_ahead"), words("records.hold_back"))
    yield "\n".join(f'- "{inline(option)}"' for option in offered)
    yield f"## {words('records.outcome')}"
    yield _what_the_team_did(decision)
    if notes and (notes[-1].turned_out or notes[-1].outcome):
        yield f"### {words('records.consequences')}"
        in_a_word = words(f"history.went_{decision.turned_out}") if decision.turned_out else ""
        yield facts(language, ("vote.outcome", markdown.dotted(in_a_word, notes[-1].outcome)))
    if decision.poll:
        yield f"## {words('poll.title')}"
        yield facts(language, *markdown.poll_facts(decision, language))
    yield f"## {words('records.council')}"
    yield facts(
        language,
        ("records.verdict", str(decision.verdict)),
        ("choice.winner", decision.choice or ""),
        ("transfer.tally", str(tally_of(decision) or "")),
        ("form.tier", words(f"council.tier_{decision.criticality}")),
        *(("transfer.note", note.say(language)) for note in decision.notes),
    )
    yield fenced(decision.advice) if decision.advice else ""
    for opinion in decision.opinions:
        yield from markdown.opinion_paragraphs(opinion, language)
    yield f"## {words('records.more')}"
    yield facts(
        language,
        ("records.source", decision.id),
        ("form.label", decision.label),
        ("records.continues", number_of(origin.seq) if origin else ""),
        ("records.later", f"{successor.number} · {successor.verdict}" if successor else ""),
        *(("transfer.team", markdown.team_note(note, language)) for note in notes),
    )


def _status(decision: Decision, successor: Decision | None) -> str:
    """The council only proposes. What the team recorded after the later vote began stands."""
    note = decision.team_notes[-1] if decision.team_notes else None
    if successor and (not note or successor.team_notes or successor.created_at > note.at):
        return f"superseded by ADR-{successor.seq:04d}"
    return "proposed" if not note else "accepted" if note.went_ahead else "rejected"


def _what_the_team_did(decision: Decision) -> str:
    words = partial(say, decision.language)
    if not decision.team_notes:
        return words("records.undecided")
    note = decision.team_notes[-1]
    taken = note.option or words("records.go_ahead" if note.went_ahead else "records.hold_back")
    return words("records.chosen", option=inline(taken), why=inline(note.why))
