import json

from bot.chat.cards import Action, Colour
from core.llm.client import ChatModel
from tests.rig.model import error, opinion
from tests.scenarios.plans import FIELDS, MARKDOWN, files_in, long_plan, post_file, post_plan

COPY, SWITCH = "copy: Copy the existing rows", "switch: Point the service at PostgreSQL"


async def test_a_posted_plan_is_one_card_that_the_council_reviews(team, model):
    model.answers(balthasar=opinion("reject", worries=["switch", "invented"]))
    card = await post_plan(team.alice)
    assert len(team.messages()) == 1 and card.colours == [Colour.BLUE, Colour.RED, Colour.BLUE]
    for shown in ("MAGI-PLAN No.0001", "Revision 1", "Awaiting sign-off", "承認"):
        assert shown in card.headline
    for shown in ("only PostgreSQL", "Dual write", "0 of 2 done", "Reversible"):
        assert shown in card.text
    assert "Worried about: switch" in card.blocks[1] and "invented" not in card.text
    assert files_in(card.thread) == [MARKDOWN] and len(card.thread) == 4
    assert "MySQL logs no billing query" in json.dumps(model.requests("casper"))
    assert model.requests("clerk") == []


async def test_an_irreversible_plan_is_critical(team, model):
    model.answers(casper="reject")
    card = await post_plan(team.alice, verification=FIELDS["verification"].replace("yes", "no"))
    assert "否決" in card.headline and "the plan cannot be undone" in card.text


async def test_people_sign_off_but_not_the_writer_or_a_guest(team):
    card = await post_plan(team.alice)
    await team.restart()
    await team.alice.click(card, "Approve")
    await team.guest.click(card, "Approve")
    assert "does not count" in team.alice.told.text and "Guests" in team.guest.told.text
    assert "Awaiting sign-off" in card.headline
    await team.bob.fill(card, "Request changes", reason="Add a rollback step.")
    await team.admin.click(card, "Approve")
    assert "Changes requested" in card.headline and "Add a rollback step." in card.thread[-1].text
    await team.bob.click(card, "Approve")
    await team.bob.click(card, "Approve")
    assert "Signed off" in card.headline and card.text.count("@bob") == 1


async def test_a_revision_resets_the_review_and_keeps_progress_and_the_old_text(team, model):
    card = await post_plan(team.alice)
    await team.bob.click(card, "Approve")
    await team.bob.fill(card, f"○ {COPY}", status="completed", evidence="9,412 rows in each")
    model.answers(melchior="reject", casper="reject")
    await team.bob.fill(card, "Revise", constraints="hard: No downtime at all")
    for shown in ("Revision 2", "Awaiting sign-off", "拒否"):
        assert shown in card.headline
    assert "1 of 2 done" in card.text and "No downtime at all" in json.dumps(
        model.requests("casper")[1]
    )
    assert any("Added constraint: No downtime at all" in seen.text for seen in card.thread)
    assert len(files_in(card.thread)) == 2
    await team.admin.forge(Action.of("plan.approve", 1, 1))
    assert "older revision" in team.admin.told.text and "Awaiting sign-off" in card.headline
    await team.alice.click(card, "Approve")
    assert "does not count" in team.alice.told.text and "Awaiting sign-off" in card.headline
    await team.admin.click(card, "Approve")
    assert "Signed off" in card.headline
    await team.alice.click(card, "Revisions")
    await team.alice.click(team.alice.told, "Revision 1")
    assert files_in(team.alice.inbox()) == [MARKDOWN]


async def test_two_people_revising_at_once_lose_nothing(team):
    card = await post_plan(team.alice)
    hers, his = [(await who.click(card, "Revise")).form for who in (team.alice, team.bob)]
    await team.alice.submit(hers, constraints="hard: Her limit of 5 minutes")
    await team.bob.submit(his, constraints="hard: His limit of 9 minutes")
    notice = team.bob.told
    assert "@alice posted revision 2" in notice.text and "Her limit" in notice.text
    assert "Revision 2" in card.headline
    await team.restart()
    form = (await team.bob.click(notice, "Edit")).form
    assert form.values["constraints"] == "hard: His limit of 9 minutes"
    await team.bob.submit(form)
    assert "Revision 3" in card.headline


async def test_an_unchanged_revision_is_not_posted(team):
    card = await post_plan(team.alice)
    await team.alice.fill(card, "Revise")
    assert "same as the current revision" in team.alice.told.text and "Revision 1" in card.headline


async def test_tasks_are_started_completed_with_evidence_or_skipped(team):
    card = await post_plan(team.alice)
    assert "Ready next  copy" in card.text
    await team.bob.fill(card, f"○ {COPY}")
    assert "1 in progress" in card.text and "Ready next" not in card.text
    outcome = await team.bob.fill(card, f"◐ {COPY}")
    assert "say what shows" in (outcome.inline_problems.get("evidence") or team.bob.told.text)
    await team.restart()
    await team.bob.fill(card, f"◐ {COPY}", evidence="9,412 rows in each")
    assert "1 of 2 done" in card.text and "Ready next  switch" in card.text
    await team.bob.fill(card, f"○ {SWITCH}", status="skipped")
    assert "1 skipped" in card.text and "Revision 1" in card.headline
    await team.alice.click(card, "All tasks")
    assert "9,412 rows in each" in team.alice.told.text


async def test_a_long_plan_shows_its_next_five_tasks_and_pages_the_rest(team):
    card = await post_file(team.alice, long_plan(30))
    listing = card.text.split("Ready next")[0]
    assert [f"Move table {n}\n" in listing for n in range(7)] == [True] * 5 + [False] * 2
    assert "0 of 30 done" in listing and "25 more" in listing
    await team.bob.click(card, "All tasks")
    await team.bob.click(team.bob.told, "Next")
    await team.bob.fill(team.bob.told, "○ t29: Move table 29", status="skipped")
    assert "1 skipped" in card.text


async def test_a_unit_that_failed_can_be_asked_again(team, model):
    model.answers(casper=[error(401, "Incorrect API key"), "approve"])
    card = await post_plan(team.alice)
    await team.bob.click(card, "Retry")
    assert card.colours == [Colour.BLUE] * 3 and len(model.requests("melchior")) == 1


async def test_the_council_never_votes_on_part_of_a_plan(team, model, monkeypatch):
    monkeypatch.setattr(ChatModel, "fits", lambda *_: False)
    card = await post_plan(team.alice)
    assert "too long" in card.text and card.colours == [] and model.requests("casper") == []
    await team.bob.click(card, "Approve")
    assert "Signed off" in card.headline


async def test_plans_are_listed_and_reopened_from_their_channel_only(team):
    card = await post_plan(team.alice)
    await team.restart()
    await team.bob.command("method list")
    await team.bob.click(team.bob.told, "No.0001 Billing reads and writes only PostgreSQL.")
    await team.bob.click(team.bob.told, "Approve")
    assert "Signed off" in card.headline
    forged = (
        "open:1",
        "tasks:1",
        "revisions:1",
        "file:1:1",
        "approve:1:1",
        "revise:1:1",
        "task:1:1:0",
    )
    for stranger in (team.member("bob", "random"), team.member("eve", workspace="away")):
        await stranger.command("method list")
        assert "no plans" in stranger.told.text
        for action in forged:
            await stranger.forge(Action.decode(f"plan.{action}"))
            assert "has no plan No.0001" in stranger.told.text


async def test_a_stale_task_form_does_not_undo_a_completion(team):
    card = await post_plan(team.alice)
    stale = (await team.alice.click(card, f"○ {COPY}")).form
    await team.bob.fill(card, f"○ {COPY}", status="completed", evidence="9,412 rows in each")
    await team.alice.submit(stale)
    assert "1 of 2 done" in card.text and "9,412 rows in each" in card.thread[-1].text


async def test_a_new_task_in_an_old_position_inherits_no_progress(team):
    tasks = "- 备份数据\nfails if: 磁盘写满\ndone when: 备份文件已上传\n"
    tasks += "- {}\nfails if: 漏掉一个\ndone when: {}"
    card = await post_plan(team.alice, tasks=tasks.format("通知客户", "邮件已发出"))
    await team.bob.fill(card, "○ task-2: 通知客户", status="completed", evidence="已发")
    await team.alice.fill(card, "Revise", tasks=tasks.format("删除旧库", "旧库连不上了"))
    assert "Revision 2" in card.headline and "0 of 2 done" in card.text


async def test_any_plan_can_be_revised_from_a_file(team):
    card = await post_plan(team.alice)
    edited = MARKDOWN.replace("10 minutes", "5 minutes").encode()
    await team.bob.fill(card, "Revise from file", file=("plan.md", edited))
    await team.bob.click(team.bob.told, "Post")
    assert "Revision 2" in card.headline and len(team.messages()) == 1
