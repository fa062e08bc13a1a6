"""Exports of each format, and the plugin's ledger, imported into a real SQLite ledger."""

import asyncio
import json
from contextlib import AsyncExitStack
from datetime import date, timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import BigInteger, Integer, delete, select

from bot.views.plans.card import plan_card
from bot.views.plans.draft import draft_card
from bot.views.votes.card import decision_card
from bot.views.votes.details import details
from bot.views.words import Words
from core.archive import madr, markdown, spreadsheet
from core.archive.entries import PlanEntry, PollEntry, json_line
from core.archive.exporting import whole_ledger
from core.archive.reading import BadLine, Destination, read_entries
from core.council.decision import Decision, Relation
from core.council.evidence import Evidence
from core.council.opinion import Explanation, WhyQuestion
from core.council.polls import Poll, TeamVote
from core.council.team_notes import TeamNote
from core.ledger import tables
from core.ledger.opening import open_ledger
from core.locales import Language, phrase
from core.method.plan_draft import PlanDraft
from core.method.progress import Progress
from core.method.review import Revision
from core.method.sign_off import Act, SignOff
from core.records import TERMINAL
from core.service.caller import Operator
from core.service.context import Context
from core.service.history.transfer import Transfer
from core.service.settings import ServiceSettings
from tests.core.council.deciding import FAIL, TUESDAY, decided, ranked, worked
from tests.core.method.samples import PLAN
from tests.fuzz.promises import can_be_drawn, can_be_sent

TESTS = Path(__file__).parents[1]
PLACE = TERMINAL.model_dump()


def _newest_format():
    """Groups of entries with what the stored exports may lack."""
    votes = (TeamVote(answer="a", by="U1", reason="Cheap."), TeamVote(answer="b"))
    poll = Poll(closes_at=TUESDAY + timedelta(days=1), blind=True)
    note = TeamNote(went_ahead=True, why="Cheap.", by="U1", at=TUESDAY, look_back=date(2026, 6, 1))
    answer = Explanation(unit="CASPER-3", error=phrase("model.blank"))
    why = WhyQuestion(text="Why?", by="U1", units=[answer.unit], explanations=[answer])
    log = Evidence(name="a.log", read="part", why=phrase("evidence.cut"), text="Passed.")
    vote = decided(worked("yes"), worked("yes"), FAIL, key="v", evidence=[log], team_notes=[note])
    vote = vote.but(why_questions=(why,), advice="**Go.**")
    choice = decided(*[ranked("ab")] * 3, key="c", seq=8, options=("a", "b"), weights=None)
    closed = choice.but(poll=poll.but(closed_at=TUESDAY, votes=votes, voters=2))
    hidden = decided(key="c", seq=8, options=("a", "b"), poll=poll)
    plan = PlanEntry(
        **PLACE,
        key="p",
        seq=1,
        author="U1",
        language="en",
        goal="Move billing",
        created_at=TUESDAY,
        revisions=[Revision(plan_key="p", number=1, writer="U1", created_at=TUESDAY, plan=PLAN)],
        sign_offs=[
            SignOff(revision=1, person="U2", approves=True, at=TUESDAY),
            SignOff(revision=1, person="U3", approves=False, lifted=Act(by="U4", at=TUESDAY)),
        ],
        progress={"copy": Progress(status="completed", by="U1", at=TUESDAY)},
        owners={"switch": ["U2"]},
    )
    draft = PlanDraft(**PLACE, key="d", author="U1", language="ja", updated_at=TUESDAY)
    suggested = {"suggestions": [{"path": "tasks[0].doneWhen", "text": "0 rows differ"}]}
    said = {name: [phrase("plan.changed_order")] for name in ("changes", "remarks")}
    return [
        [vote],
        [vote, closed.but(origin=vote.link(Relation.CHOICE))],
        [hidden, PollEntry(**PLACE, key="c", votes=votes, voters=["1f"], council=choice)],
        [plan],
        [PlanDraft(**dict(draft) | suggested | said | {"fields": {"goal": "Move billing"}})],
    ]


STORED = sorted([*TESTS.glob("core/ledger/stored/*.jsonl"), *TESTS.glob("core/archive/*.jsonl")])
CLOSING = '{"record": "end"}'
SEEDS = [
    *(f"{line}\n{CLOSING}" for file in STORED for line in file.read_text("utf-8").split("\n")),
    *("".join(map(json_line, entries)) + CLOSING for entries in _newest_format()),
    '{"record": "counter", "series": "decision", "workspace": "T01ABC", "value": 9}',
    '{"record": "preference", "name": "approval_rules", "value": "{\\"approvals\\": 2}"}',
    '{"record": "persona", "key": "k", "name": "casper", "number": 1, "text": "Hm", "author": "U"}',
]
WORDS = [
    *("open", "decided", "failed", "unvotable", "awaited", "VETO", "REJECT", "MELCHIOR-1", "end"),
    *("poll", "plan", "manuscript", "drafting", "appeal", "note.clerk_failed", "common.verbatim"),
    *("T01ABC", "slack", "sk-" + "a1B2c3D4" * 4, '"weights": {"CASPER-3": 2}, ', '"seq": 7, '),
]

_LOOP, _OPEN = asyncio.Runner(), AsyncExitStack()
_HOME = _OPEN.enter_context(TemporaryDirectory())  # each input empties the ledger
_SETTINGS = ServiceSettings(_env_file=None, home=Path(_HOME), database_url=None)
LEDGER = _LOOP.run(_OPEN.enter_async_context(open_ledger(_SETTINGS)))
TRANSFER = Transfer(Context(_SETTINGS, LEDGER, models=None, queue=None))


def check(text):
    try:
        list(read_entries([text.encode()], Destination()))  # most inputs end here, and quickly
        exported = _LOOP.run(_imported(text))
    except BadLine as refusal:
        str(refusal).encode()
    else:
        _LOOP.run(_can_be_used())
        assert _LOOP.run(_imported(exported)) == exported


async def _imported(text):
    """The export of an empty ledger that has imported the text."""
    async with LEDGER.write() as tx:
        for table in tables.metadata.tables.values():
            await tx.execute(delete(table))
    await TRANSFER.load(Operator(), BytesIO(text.encode()), TERMINAL.workspace, TERMINAL.channel)
    return "".join([line async for line in TRANSFER.export(Operator(), readable=False)])


async def _can_be_used():
    async for entry in whole_ledger(LEDGER):
        can_be_sent(json.loads(json_line(entry)))
        markdown.section(entry, Language.JA).encode()
        if isinstance(entry, Decision):
            can_be_drawn(decision_card(entry), *details(entry))
            spreadsheet.rows([entry]).encode()
            if madr.has_record(entry):
                madr.record_of(entry, None).text.encode()
        elif isinstance(entry, PlanEntry):
            can_be_drawn(plan_card(entry.posted, entry.revisions[-1], None))
        elif isinstance(entry, PlanDraft):
            can_be_drawn(draft_card(entry, entry.check(), Words(entry.language)))
    async with LEDGER.read() as tx:
        for table in tables.metadata.tables.values():
            for row in await tx.execute(select(table)):
                for column, value in zip(table.columns, row, strict=True):
                    assert _fits_postgresql(column, value), column.name


def _fits_postgresql(column, value):
    if isinstance(column.type, Integer):
        return isinstance(column.type, BigInteger) or abs(value) < 2**31
    return "\0" not in (value or "")
