"""The track record and the decision records, in chat."""

import csv
import io
from zipfile import ZipFile

import pytest

from tests.rig.team import slack_only

both = pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)


def last_file(member):
    [(name, content)] = next(each.files for each in member.inbox()[::-1] if each.files).items()
    return name, content


@both
async def test_an_appealed_matter_counts_once_and_its_record_is_superseded(team, model):
    model.answers(casper="reject")
    card = await team.alice.magi("=Should standup move?")
    await team.alice.fill(card, "Appeal", change="Two more have joined.")
    await team.alice.fill(team.messages()[-1], "Record decision", went_ahead="yes", why="Fine.")
    await team.bob.command("magi stats")
    [told] = (each for each in team.bob.inbox() if "track record" in each.text)
    for shown in ("Matters decided: 1 ", "council: 1 of 1", "dissents: 1 of 1", "too early"):
        assert shown in told.text
    assert last_file(team.bob)[1].startswith(b"\x89PNG")

    await team.bob.click(told, "Download as CSV")
    _, appeal = csv.DictReader(io.StringIO(last_file(team.bob)[1].decode("utf-8-sig")))
    assert (appeal["question"], appeal["continues"]) == ("'=Should standup move?", "1")
    await team.bob.command("magi export", format="madr")
    records = ZipFile(io.BytesIO(last_file(team.bob)[1]))
    assert "| superseded by ADR-0002 |" in records.read("index.md").decode()
    await team.bob.command("magi export", number=2)
    name, content = last_file(team.bob)
    assert b"status: accepted" in content and content == records.read(name)


@slack_only
async def test_the_chart_is_text_where_uploads_are_refused_and_guests_get_nothing(team):
    await team.alice.magi("Should standup move?")
    for command, options in (
        ("stats", {}),
        ("export", {"format": "csv"}),
        ("export", {"number": 1}),
    ):
        await team.guest.command(f"magi {command}", **options)
        assert "Guests" in team.guest.told.text and not team.guest.told.files
    bob = team.bob
    team.stage.forbid("uploads", "dm")
    await bob.command("magi stats")
    assert "#### 1" in bob.told.text


@slack_only
async def test_a_poll_shows_no_result_before_its_close_and_no_voter_after(team, model):
    model.answers(casper="reject")
    await team.alice.command("magi poll", question="Should standup move?", anonymous=True)
    await team.settle()
    [card] = team.messages()
    await team.bob.click(card, "Yes")
    await team.admin.command("magi stats")
    assert "decided: 0 " in team.admin.told.text and "on them: 0" in team.admin.told.text
    await team.admin.command("magi history", verdict="approve")
    assert "Nothing" in team.admin.told.text
    await team.admin.command("magi export", number=1)
    assert "no decision record" in team.admin.told.text
    await team.admin.command("magi export", format="csv")
    assert b"approve" not in last_file(team.admin)[1].lower()

    await team.alice.click(card, "Close poll")
    await team.admin.command("magi export", number=1)
    record = last_file(team.admin)[1].decode()
    assert "Yes (1)" in record and team.bob.id not in record
    await team.admin.command("magi stats")
    assert any("Polls that agreed: 1 of 1" in each.text for each in team.admin.inbox())
