import json
import re

import pytest
from sqlalchemy import delete, select

from bot.chat.cards import Action
from bot.flows import history as history_flow
from core.council.decision import Decision
from core.council.team_notes import TeamNote
from core.ledger import counters, decisions, plans, tables
from core.locales import phrase
from core.method.review import PostedPlan
from core.records import new_key
from core.service.caller import Role
from core.service.history import exports
from tests.rig.team import slack_only
from tests.scenarios.plans import post_plan

QUESTION = "Should standup move to 10:15?"

both = pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)


async def add_copies(team, questions, **changes):
    """Fill the channel of the first decision without holding a vote for each."""
    async with team.ledger.write() as tx:
        first = await tx.record(Decision, select(tables.decisions.c.body).limit(1))
        for question in questions:
            seq = await counters.next_number(tx, "decision", first.scope)
            copy = first.but(key=new_key(), seq=seq, question=question, **changes)
            await decisions.add(tx, copy, None)


async def history(member, words=None):
    await member.command("magi history", **({"words": words} if words else {}))
    return member.told


async def exported(member, **options):
    await member.command("magi export", **options)
    [(name, content)] = next(each.files for each in member.inbox()[::-1] if each.files).items()
    return name, content.decode()


def numbers(page):
    return [int(number) for number in re.findall(r"^No\.(\d+)", page.text, re.MULTILINE)]


async def test_history_is_private_and_one_click_opens_the_opinions(team, model):
    model.answers(balthasar="reject")
    card = await team.alice.magi("Drop the old production tables?")
    await team.alice.fill(card, "Record decision", went_ahead="yes", why="We have backups.")
    await team.restart()
    await team.bob.click(card, "History")
    page = team.bob.told
    assert "No.0001 否決 VETO 2:1 · The team went ahead · critical" in page.text
    await team.restart()
    await team.bob.click(page, "No.0001 Drop the old production tables?")
    assert "A risk for CASPER" in team.bob.told.text and "We have backups." in team.bob.told.text
    await team.bob.fill(team.bob.told, "Record decision", outcome="Nobody missed them.")
    assert "Nobody missed them." in card.text and team.messages() == [card]
    assert numbers(await history(team.bob, "missed")) == [1]


async def test_pages_hold_25_whole_entries_and_do_not_shift(team):
    await team.alice.magi(QUESTION)
    note = TeamNote(went_ahead=False, why="No.", by=team.bob.id)
    long = [f"{'Should_we *really* ' * 3}{n:02d} {'go ' * 600}" for n in range(59)]
    await add_copies(team, long, team_notes=(note,), notes=(phrase("note.stub"),))
    page = await history(team.bob)
    assert numbers(page) == list(range(60, 35, -1)) and "Previous" not in page.controls
    assert page.text.count("stub: no judgement") == page.text.count("did not go ahead") == 25
    assert all(f"*really* {n} go" in page.text for n in range(34, 59))
    await add_copies(team, ["A newcomer?"])
    await team.restart()
    await team.bob.click(page, "Next")
    assert numbers(page) == list(range(35, 10, -1))
    await team.bob.click(page, "Next")
    assert numbers(page) == list(range(10, 0, -1)) and "Next" not in page.controls
    await team.bob.click(page, "Previous")
    assert numbers(page) == list(range(35, 10, -1))


async def test_search_finds_short_chinese_words_and_takes_wildcards_as_text(team):
    await team.alice.magi("要不要把周会改到周四？")
    await add_copies(team, ["Give 50% off?", "Give 500 away?", "Rename a_b?", "Rename AxB?"])
    for words, found in (("周会", [1]), ("50%", [2]), ("a_b", [4]), ("ａｘｂ RENAME", [5])):
        assert numbers(await history(team.bob, words)) == found
    assert "No decision" in (await history(team.bob, "\\")).text


async def test_a_long_search_turns_pages_after_a_restart(team):
    await team.alice.magi(QUESTION)
    words = "url: " + "very-long-" * 12
    await add_copies(team, [f"Use {words}?"] * 26)
    page = await history(team.bob, words)
    await team.restart()
    await team.bob.click(page, "Next")
    assert numbers(page) == [2]


async def test_other_channels_workspaces_and_outsiders_see_nothing(team):
    await team.alice.magi("Should we buy the secret island?")
    await team.bob.command("magi show", number=1)
    assert "secret island" in team.bob.told.text
    strangers = [
        team.member("sam", "random", role=Role.ADMIN),
        team.member("oz", workspace="other", role=Role.ADMIN),
        team.member("dee", "dm"),
        team.guest,
    ]
    for stranger in strangers:
        await stranger.command("magi history")
        await stranger.command("magi history", words="secret")
        await stranger.command("magi show", number=1)
        await stranger.command("magi export")
        await stranger.command("magi clear")
        for action in (("history.show", 1), ("history.older", 9), ("history.newer", 0)):
            await stranger.forge(Action.of(*action))
        assert len(stranger.inbox()) >= 5
        assert not any("island" in seen.text or seen.files for seen in stranger.inbox())
    assert numbers(await history(team.bob)) == [1]


async def test_a_number_that_cannot_exist_is_just_not_found(team):
    await team.bob.command("magi show", number=10**15)
    assert "has no decision" in team.bob.told.text


async def test_a_channel_is_exported_as_markdown_or_json_lines(team, monkeypatch):
    card = await team.alice.magi("Should we [click](http://x.test) <b>now</b>?")
    await team.alice.fill(card, "Record decision", went_ahead="no", why="Too risky.")
    await team.member("rae", "random").magi("Another channel's matter?")
    name, text = await exported(team.bob)
    assert name.endswith(".md") and r"\[click\](http://x.test) \<b\>" in text
    assert "The team did not go ahead · Too risky." in text and "Another" not in text
    name, text = await exported(team.bob, format="jsonl")
    decision, end = map(json.loads, text.splitlines())
    assert end == {"record": "end", "lines": 1}
    assert name.endswith(".jsonl") and decision["teamNotes"][0]["why"] == "Too risky."
    monkeypatch.setattr(exports, "EXPORT_LIMIT", 100)
    await team.bob.command("magi export")
    assert "too much to send" in team.bob.told.text


async def test_clearing_deletes_what_was_counted_and_numbers_go_on(team, model):
    cards = [await team.alice.magi(f"Should we try idea {n}?") for n in (1, 2)]
    elsewhere = team.member("rae", "random")
    await elsewhere.magi(QUESTION)
    model.hold()
    running = await team.alice.magi("Should we wait?")
    await team.admin.command("magi clear")
    question = team.admin.told
    for shown in ("Delete 2 decisions", "Posted messages stay", "1 vote is still running"):
        assert shown in question.text
    model.release()
    await team.alice.magi("Should we add a later one?")
    await team.settle()
    await team.restart()
    await team.admin.click(question, "Delete 2 decisions")
    assert "Deleted 2 decisions" in question.text and "承認" in running.headline
    assert numbers(await history(team.bob)) == [5, 4]
    assert numbers(await history(elsewhere)) == [3]
    async with team.ledger.read() as tx:
        notes = tables.working_notes
        assert len((await tx.execute(notes.select().where(notes.c.kind == "card"))).all()) == 3
    assert team.messages()[:2] == cards
    await team.bob.click(cards[0], "Details")
    assert "has no decision No.0001" in team.bob.told.text
    assert "No.0006" in (await team.alice.magi(QUESTION)).headline


async def test_clearing_is_for_admins_and_can_be_cancelled(team):
    await team.alice.magi(QUESTION)
    await team.bob.command("magi clear")
    assert "Only an admin" in team.bob.told.text
    await team.restart(MAGI_ADMINS=team.bob.id)
    await team.bob.command("magi clear")
    question = team.bob.told
    await team.restart(MAGI_ADMINS="")
    await team.bob.click(question, "Delete 1 decision")
    assert "Only an admin" in team.bob.told.text

    await team.admin.command("magi clear")
    async with team.ledger.read() as tx:
        notes = tables.working_notes
        keys = (await tx.execute(select(notes.c.key).where(notes.c.kind == "stash"))).scalars()
    stranger = team.member("sam", "random", role=Role.ADMIN)
    for key in keys.all():
        await stranger.forge(Action.of("history.clear", key))
    await team.admin.click(team.admin.told, "Cancel")
    assert "Nothing was changed" in team.admin.told.text
    assert numbers(await history(team.bob)) == [1]


async def test_clearing_asks_again_if_an_import_has_filled_old_numbers(team):
    await team.alice.magi(QUESTION)
    await add_copies(team, ["Second?"])
    async with team.ledger.write() as tx:
        gone = delete(tables.decisions).where(tables.decisions.c.seq == 1)
        first = await tx.record(Decision, gone.returning(tables.decisions.c.body))
    await team.admin.command("magi clear")
    async with team.ledger.write() as tx:
        await decisions.add(tx, first, None)
    await team.admin.click(team.admin.told, "Delete 1 decision")
    assert "Delete 2 decisions" in team.admin.told.headline


@slack_only
async def test_slack_takes_a_number_as_it_is_shown(team):
    await team.alice.magi(QUESTION)
    for number in ("No.0001", "#1"):
        [shown] = (await team.bob.type(f"/magi show {number}")).private
        assert QUESTION in shown.text


@slack_only
async def test_app_home_explains_the_commands_and_lists_ones_own_work(team):
    await team.alice.magi(QUESTION)
    await team.member("alice", "random").magi("Should we get a dog?")
    await post_plan(team.alice)
    await team.bob.magi("Should Bob get a raise?")
    home = await team.alice.open_home()
    for shown in ("/magi history", "/method", QUESTION, "get a dog", "Awaiting sign-off"):
        assert shown in home.text
    assert "Bob" not in home.text
    assert (await team.admin.open_home()).text.count("None yet") == 2


@both
async def test_filters_find_decisions_and_plans_and_each_row_links_to_its_card(team, model):
    await team.alice.magi(QUESTION, label="Rituals")
    model.answers(melchior="reject", casper="reject")
    await team.bob.magi("Should we buy a boat?")
    await post_plan(team.alice)
    for filters, found, planned in (
        ({}, [3, 2, 1], 1),
        ({"label": "rituals", "verdict": "approve"}, [1], 0),
        ({"asker": team.bob.id, "since": "2d"}, [2], 0),
        ({"words": "boat", "outcome": "well"}, [], 0),
    ):
        await team.bob.command("magi history", **filters)
        page = team.bob.told
        assert (numbers(page), page.text.count("MAGI-PLAN")) == (found, planned), filters
        assert len(page.links) == len(found) + planned
    await team.bob.command("magi history", since="3/4/2026")
    assert "is not a day" in team.bob.told.text
    await team.bob.command("magi", question="No.2")
    assert "A risk for CASPER" in team.bob.told.text and len(team.messages()) == 3


@slack_only
async def test_slack_takes_filters_as_flags_and_people_by_name(team):
    await team.alice.magi(QUESTION)
    await team.bob.magi("Should standup end?")
    for flags, found in (("--asker @Alice", [1]), ("--asker me --verdict=APPROVE", [2])):
        [page] = (await team.bob.type(f"/magi history standup {flags}")).private
        assert numbers(page) == found
    for flags, refusal in (("--asker @zed", "member ID"), ("--verdict yes", "approve, reject")):
        [told] = (await team.bob.type(f"/magi history {flags}")).private
        assert refusal in told.text


@slack_only
async def test_older_plans_have_pages_of_their_own(team, monkeypatch):
    monkeypatch.setattr(history_flow, "_PLANS_AT_FIRST", 1)
    await post_plan(team.alice)
    async with team.ledger.write() as tx:
        first = await tx.record(PostedPlan, select(tables.plans.c.body))
        await plans.add(tx, first.but(key=new_key(), seq=2))
    await team.bob.command("magi history", since="2020")
    page = team.bob.told
    await team.bob.click(page, "Older plans")
    assert "PLAN No.0001" in page.text and "PLAN No.0002" not in page.text
    await team.bob.click(page, "First page")
    assert "PLAN No.0002" in page.text and numbers(page) == [1]
