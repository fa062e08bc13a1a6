"""What any release has stored or exported opens whole. A new format needs `stored/record.py`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select, text

from bot.app import open_magi
from bot.publishing.location import CardLocation
from bot.settings import Settings
from bot.views.plans.card import plan_card
from bot.views.votes.card import decision_card
from core.council.decision import Decision, State
from core.council.matters import standing_votes
from core.council.polls import TeamVote
from core.ledger import formats, jobs, tables, working_notes
from core.ledger.decision_columns import columns_of as decision_columns
from core.ledger.opening import open_ledger
from core.ledger.persona_versions import PersonaVersion
from core.ledger.plans import columns_of as plan_columns
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan, Revision
from core.service.plans.posted import state_of
from core.service.votes.vote_run import deliberate
from tests.rig.model import UNITS
from tests.rig.terminal import run_magi

RECORDS = {
    "decisions": Decision,
    "plans": PostedPlan,
    "revisions": Revision,
    "manuscripts": PlanDraft,
    "persona_versions": PersonaVersion,
    "team_votes": TeamVote,
}
STORED = Path(__file__).parent / "stored"


def kinds_of(note=working_notes.WorkingNote):
    """The class of each kind of note. Where one extends another, the wider one reads it."""
    kinds = {note.kind: note} if hasattr(note, "kind") else {}
    for wider in note.__subclasses__():
        kinds |= kinds_of(wider)
    return kinds


@pytest.fixture(params=formats.FORMATS)
async def stored(request, settings):
    """Puts the format's ledger in the database, and returns its rows by table."""
    dump = (STORED / f"{request.param}.sql").read_text("utf-8")
    settings.home.mkdir()
    with closing(sqlite3.connect(settings.ledger_file)) as file:
        file.executescript(f"PRAGMA journal_mode=WAL; {dump}")
        file.row_factory = sqlite3.Row
        names = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: [*map(dict, file.execute(f"SELECT * FROM {name}"))] for (name,) in names}
    assert rows.pop("alembic_version") == [{"version_num": request.param}]
    if settings.database_url:
        await copy_to_postgres(rows, request.param, settings)
    return rows


async def copy_to_postgres(rows, version, settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(formats, "FORMATS", (version,))
        async with open_ledger(settings) as ledger, ledger.write() as tx:
            for table, its_rows in rows.items():
                names = list(its_rows[0])
                insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
                await tx.execute(text(insert), its_rows)


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {(path, value)}
    if path == ("done",):  # a set, stored in any order
        return {(path, each) for each in value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for name, child in children for leaf in leaves(child, (*path, name))}


async def test_every_row_is_there_and_every_stored_value_is_read(stored, settings):
    async with open_ledger(settings) as ledger, ledger.read() as tx:
        for name, before in stored.items():
            rows = (await tx.execute(select(tables.metadata.tables[name]))).mappings().all()
            assert len(rows) == len(before) > 0, name
            for row in rows if "body" in before[0] else ():
                kind = RECORDS.get(name) or kinds_of()[row["kind"]]
                record = kind.model_validate_json(row["body"])
                assert leaves(json.loads(row["body"])) <= leaves(record.model_dump(mode="json"))


async def test_its_cards_can_be_drawn(stored, settings):
    async with open_ledger(settings) as ledger, ledger.read() as tx:
        decisions = await tx.records(Decision, select(tables.decisions.c.body))
        (plan,) = await tx.records(PostedPlan, select(tables.plans.c.body))

        assert "Revision 2" in str(plan_card(*await state_of(tx, plan)))
    assert any(decision.failed_units for decision in decisions)
    assert all(each.number in str(decision_card(each)) for each in decisions)


async def test_its_unfinished_vote_goes_on_from_where_it_was(stored, settings, model, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    async with open_magi(Settings(database_url=settings.database_url)) as magi:
        async with magi.ledger.read() as tx:
            (key,) = {job.subject for job in await jobs.unfinished(tx, ["slack"])}
            assert (await working_notes.get(tx, CardLocation, key)).posted
        assert (await deliberate(magi.context, key)).state is State.DECIDED
    assert [len(model.requests(unit)) for unit in UNITS] == [0, 0, 1]


async def test_its_rows_are_filled_in_for_filters_and_statistics(stored, settings):
    async with open_ledger(settings) as ledger, ledger.read() as tx:
        for name, columns_of in (("decisions", decision_columns), ("plans", plan_columns)):
            for row in (await tx.execute(select(tables.metadata.tables[name]))).mappings():
                expected = columns_of(RECORDS[name].model_validate_json(row["body"]))
                expected.pop("counted", None)
                assert {column: row[column] for column in expected} == expected
        votes = select(tables.decisions.c.body)
        counted = await tx.records(Decision, votes.filter_by(counted=1))
        assert {each.key for each in counted} == standing_votes(await tx.records(Decision, votes))


@pytest.mark.usefixtures("migrated_home")
@pytest.mark.parametrize("version", formats.FORMATS)
async def test_every_value_of_its_export_is_imported(version):
    file = STORED / f"{version}-export.jsonl"
    assert (await run_magi("import", str(file))).exit_code == 0
    before, after = file.read_text("utf-8"), (await run_magi("export")).stdout
    exported = [leaves(json.loads(line)) for line in after.splitlines()]
    for record in map(json.loads, before.splitlines()):
        if record.get("state") == "open":  # an import ends a vote that was still running
            record = {name: record[name] for name in ("question", "opinions")}
        assert min((leaves(record) - each for each in exported), key=len) == set()
