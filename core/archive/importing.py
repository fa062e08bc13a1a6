"""Merging an export into the ledger, in one transaction.

Records match by key, and what the ledger already has stays as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from sqlalchemy import insert, select

from core.archive import open_polls
from core.archive.entries import (
    CounterEntry,
    Entry,
    PersonaEntry,
    PlanEntry,
    PollEntry,
    PreferenceEntry,
)
from core.archive.numbering import Claim, number_records
from core.archive.reading import BadLine
from core.council.decision import Decision
from core.council.links import Link
from core.ledger import decisions, drafts, matters, persona_versions, plans, tables
from core.ledger.database import Duplicate, Transaction
from core.locales import phrase
from core.method.plan_draft import PlanDraft
from core.records import Scope, number_of

_BATCH = 1000


@dataclass(frozen=True, slots=True)
class _DecisionRow:
    """A decision as the table takes it, which needs a fraction of the model's memory."""

    claim: Claim
    row: dict[str, Any]
    linked: bool
    open_poll: bool
    looks_back: bool


@dataclass
class Archive:
    """A file that was read to its end without a bad line."""

    decisions: list[_DecisionRow] = field(default_factory=list)
    polls: dict[str, PollEntry] = field(default_factory=dict)
    plans: list[PlanEntry] = field(default_factory=list)
    drafts: list[PlanDraft] = field(default_factory=list)
    personas: list[PersonaEntry] = field(default_factory=list)
    preferences: list[PreferenceEntry] = field(default_factory=list)
    counters: list[CounterEntry] = field(default_factory=list)


@dataclass
class Summary:
    added: Counter[str] = field(default_factory=Counter)
    """By kind of record."""
    present: int = 0
    notes: list[str] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)
    """The keys of the added decisions that have an open poll, or a day to look back."""

    def count(self, kind: str, *, added: bool) -> None:
        self.added[kind] += added
        self.present += not added


def gather(entries: Iterable[tuple[int, Entry]]) -> Archive:
    """Raises BadLine. Of several lines with one key the last counts, as in two exports joined."""
    archive = Archive()
    rows: dict[str, _DecisionRow] = {}
    for line, entry in entries:
        match entry:
            case Decision():
                row = decisions.row_of(entry)
                earlier = rows.get(entry.key)
                if earlier and earlier.row["question_hash"] != row["question_hash"]:
                    raise BadLine(line, "key: an earlier line gives it to another decision")
                linked = bool(entry.origin or entry.follow_ups)
                open_poll = bool(entry.poll and entry.poll.is_open)
                rows[entry.key] = _DecisionRow(
                    Claim.of(entry), row, linked, open_poll, bool(entry.look_back)
                )
            case PollEntry():
                archive.polls[entry.key] = entry
            case PlanEntry():
                archive.plans.append(entry)
            case PlanDraft():
                archive.drafts.append(entry)
            case PersonaEntry():
                archive.personas.append(entry)
            case PreferenceEntry():
                archive.preferences.append(entry)
            case CounterEntry():
                archive.counters.append(entry)
    archive.decisions = list(rows.values())
    archive.plans = list({plan.key: plan for plan in archive.plans}.values())
    return archive


async def merge(tx: Transaction, archive: Archive) -> Summary:
    summary = Summary()
    await _merge_decisions(tx, archive, summary)
    await _count_matters_once(tx, archive)
    moved_plans = await _merge_plans(tx, archive, summary)
    for draft in reversed(archive.drafts):
        if (base := draft.base) and (seq := moved_plans.get((draft.scope, base.seq))):
            draft = draft.but(base=base.but(seq=seq))
        try:
            await drafts.add(tx, draft)
        except Duplicate:
            summary.count("draft", added=False)
        else:
            summary.count("draft", added=True)
    await _merge_personas(tx, archive.personas, summary)
    for preference in reversed(archive.preferences):
        choice = tx.insert(tables.preferences).values(preference.model_dump())
        stored = await tx.execute(choice.on_conflict_do_nothing())
        summary.count("preference", added=bool(stored.rowcount))
    return summary


async def _merge_decisions(tx: Transaction, archive: Archive, summary: Summary) -> None:
    claims = [each.claim for each in archive.decisions]
    numbers = await number_records(tx, "decision", claims, archive.counters)
    held = select(tables.decisions.c.key, tables.decisions.c.question_hash)
    questions = {row.key: row.question_hash for row in await tx.execute(held)}
    rows, open_keys = [], []
    for each in archive.decisions:
        key, wanted = each.claim.key, each.claim.seq
        summary.count("decision", added=key not in questions)
        if key in questions:
            if questions[key] != each.row["question_hash"]:
                summary.notes.append(
                    f"Decision {key} was left out: the ledger has that key for another "
                    "question, or in another channel."
                )
            continue
        if wanted and numbers[key] != wanted:
            summary.notes.append(_moved("Decision", each.claim, numbers[key]))
        if each.open_poll:
            open_keys.append(key)
        if each.open_poll or each.looks_back:
            summary.awaited.append(key)
        unchanged = numbers[key] == wanted and not each.linked
        rows.append(each.row if unchanged else _renumbered(each.row, numbers))
    for start in range(0, len(rows), _BATCH):
        await tx.execute(insert(tables.decisions), rows[start : start + _BATCH])
    for key in open_keys:
        await open_polls.restore(tx, key, archive.polls.get(key))


async def _count_matters_once(tx: Transaction, archive: Archive) -> None:
    linked = [each.claim.key for each in archive.decisions if each.linked]
    for start in range(0, len(linked), _BATCH):
        await matters.mark_counted(tx, linked[start : start + _BATCH])


def _renumbered(row: dict[str, Any], numbers: dict[str, int]) -> dict[str, Any]:
    def followed(link: Link) -> Link:
        return link.but(seq=numbers.get(link.key, link.seq))

    decision = Decision.model_validate_json(row["body"])
    if decision.seq not in (0, numbers[decision.key]):
        decision = decision.noting(phrase("transfer.renumbered", number=decision.number))
    decision = decision.but(
        seq=numbers[decision.key],
        origin=decision.origin and followed(decision.origin),
        follow_ups=tuple(map(followed, decision.follow_ups)),
    )
    return decisions.row_of(decision)


async def _merge_plans(
    tx: Transaction, archive: Archive, summary: Summary
) -> dict[tuple[Scope, int], int]:
    """Return each plan's number in the ledger, by its channel and its number in the file."""
    claims = [Claim.of(plan) for plan in archive.plans]
    numbers = await number_records(tx, "plan", claims, archive.counters)
    held = set((await tx.execute(select(tables.plans.c.key))).scalars())
    for plan, claim in zip(archive.plans, claims, strict=True):
        summary.count("plan", added=plan.key not in held)
        if plan.key in held:
            continue
        if numbers[plan.key] != plan.seq:
            summary.notes.append(_moved("Plan", claim, numbers[plan.key]))
        await plans.add(tx, plan.posted.but(seq=numbers[plan.key]))
        for revision in plan.revisions:
            await plans.add_revision(tx, revision)
    return {(plan.scope, plan.seq): numbers[plan.key] for plan in archive.plans}


async def _merge_personas(
    tx: Transaction, versions: Sequence[PersonaEntry], summary: Summary
) -> None:
    """Versions keep their order, so where numbers clash they go on top of the ledger's own."""
    table = tables.persona_versions
    held: set[str] = set()
    last: defaultdict[tuple[Scope, str], int] = defaultdict(int)
    for each in await tx.records(PersonaEntry, select(table.c.body).order_by(table.c.number)):
        held.add(each.key)
        last[each.scope, each.name] = each.number
    for version in sorted(versions, key=attrgetter("number")):
        summary.count("persona version", added=version.key not in held)
        if version.key in held:
            continue
        number = max(version.number, last[version.scope, version.name] + 1)
        if number != version.number:
            summary.notes.append(
                f"Version {version.number} of {version.name} in {version.workspace} is now "
                f"version {number}, on top of the ledger's own."
            )
        await persona_versions.add(tx, version.but(number=number))
        held.add(version.key)
        last[version.scope, version.name] = number


def _moved(kind: str, claim: Claim, seq: int) -> str:
    return (
        f"{kind} {number_of(claim.seq)} of {claim.workspace} is now {number_of(seq)}, "
        "because its number was taken."
    )
