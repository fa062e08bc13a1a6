"""Decision records and CSV."""

import csv
import io

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.archive import madr, spreadsheet
from core.archive.record_folder import RecordFolder
from core.council.polls import Poll, TeamVote
from core.council.team_notes import TeamNote
from core.locales import Language
from core.records import now
from tests.rig.decided import chosen, decided

PIECES = ["# ", "1. ", "- ", "\n", "\r", "---", "<b>", "-->", "[a](b)", "|", "```", "\\", "../"]
texts = st.lists(
    st.sampled_from([*PIECES, "=1", "＠", "\t", '"', ",", "猫", "\0"]) | st.text()
).map("".join)


def saying(text):
    note = TeamNote(went_ahead=True, option=text, why=text, outcome=text, by="U1")
    poll = Poll(closes_at=now(), closed_at=now(), votes=(TeamVote(answer=text, reason=text),))
    changes = {"question": text, "context": text, "label": text, "advice": text, "poll": poll}
    return chosen("A", "A", "B").but(**changes, options=(text, "A"), team_notes=(note,))


def shape(record):
    index = madr.index_of([madr.index_row(record.name, record.text)], Language.EN)
    tokens = MarkdownIt().enable("table").parse(record.text + index.text)
    return [(x.type, *sorted({each.type for each in x.children or ()} - {"text"})) for x in tokens]


PLAIN = shape(madr.record_of(saying("Plain"), None))


@given(texts)
def test_text_stays_text_in_a_record_its_name_and_the_index(text):
    record = madr.record_of(saying(text + "x"), None)
    assert shape(record) == PLAIN
    assert record.name.removesuffix(".md").replace("-", "").isalnum()
    assert len(record.name.encode()) < 255


@given(texts)
def test_no_cell_is_a_formula(text):
    header, row = csv.reader(io.StringIO(spreadsheet.header() + spreadsheet.rows([saying(text)])))
    assert len(row) == len(header)
    assert not any(cell.startswith((*"=+-@＠\t\r ",)) for cell in row)


@pytest.mark.parametrize(
    ("decision", "appealed", "status"),
    [
        (decided("yyy"), False, "proposed"),
        (decided("nnn", went_ahead=True), False, "accepted"),
        (decided("yyy", went_ahead=False), False, "rejected"),
        (decided("nnn", went_ahead=False), True, "superseded by ADR-0002"),
    ],
)
def test_the_status_is_the_teams_and_not_the_councils(decision, appealed, status):
    record = madr.record_of(decision, decided("yyy").but(seq=2) if appealed else None)
    assert yaml.safe_load(record.text.split("---")[1])["status"] == status


def test_a_folder_keeps_whatever_is_not_ours(tmp_path):
    def export(decisions):
        folder = RecordFolder(tmp_path)
        for each in decisions:
            folder.put(madr.record_of(each, None))
        folder.put_index(Language.EN)
        return folder.written, folder.left_alone

    first = [decided("yyy").but(seq=seq) for seq in range(1, 6)]
    one, two, three, four, five = (tmp_path / f"000{each.seq}-go.md" for each in first)
    one.write_text("Mine.")
    two.symlink_to(tmp_path / "elsewhere")
    assert export(first) == (4, [one.name, two.name])
    four.write_bytes(four.read_bytes().replace(b"\n", b"\r\n"))
    assert export(first[2:]) == (0, [])

    three.write_text(three.read_text() + "An afterthought.")
    settled = [each.with_team_note(TeamNote(went_ahead=True, why="So.", by="U1")) for each in first]
    another_ledgers = settled[4].but(key="other")
    assert export([*settled[2:4], another_ledgers]) == (2, [three.name, five.name])
    assert one.read_text() == "Mine." and "afterthought" in three.read_text() and not two.exists()
    index = (tmp_path / "index.md").read_text()
    assert (index.count("proposed"), index.count("accepted")) == (2, 1)
