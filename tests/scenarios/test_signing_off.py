import pytest

from tests.rig.model import opinion
from tests.rig.team import discord_only, slack_only
from tests.scenarios.plans import FIELDS, JSON, post_file, post_plan

both_platforms = pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)

COPY, SWITCH = "○ copy: Copy the existing rows", "○ switch: Point the service at PostgreSQL"


def notices(member, saying):
    return [seen for seen in member.inbox() if saying in seen.headline]


async def set_rules(team, **values):
    await team.admin.submit((await team.admin.command("method rules")).form, **values)


@both_platforms
async def test_reviewers_are_asked_once_and_the_rules_say_when_it_is_enough(team):
    cat = team.member("cat")
    await set_rules(team, approvals="2", approvers=f"{team.bob.id},{team.admin.id}")
    card = await post_plan(team.alice)
    for people in (f"{cat.id},{team.alice.id}", "", f"{cat.id},{team.bob.id}"):
        await team.alice.fill(card, "Pick reviewers", reviewers=people)
    await team.restart()
    await cat.click(card, "Approve")
    await team.bob.fill(card, "Approve with a note", note="Do it on a Sunday.")
    for member in (team.bob, cat, team.admin):
        [asked] = notices(member, "asks you to review")
        assert asked.links == {"MAGI-PLAN No.0001": card.url}
    assert "Waiting for  @ada · 1 of 2 approvals" in card.text and "a Sunday" in card.text
    assert "a Sunday" in notices(team.alice, "@bob approved")[0].text
    await team.admin.click(card, "Approve")
    await set_rules(team, approvals="3", approvers="")
    assert "Signed off" in card.headline and notices(team.alice, "asks you") == []


@both_platforms
async def test_an_objection_outlasts_revisions_until_it_is_lifted_or_overruled(team):
    cat = team.member("cat")
    card = await post_plan(team.alice)
    await team.bob.fill(card, "Request changes", reason="No rollback.")
    await cat.fill(card, "Request changes", reason="Too slow.")
    await team.alice.fill(card, "Revise", constraints="hard: No downtime at all")
    await team.admin.click(card, "Approve")
    assert "No rollback." in notices(team.alice, "@bob requests changes")[0].text
    assert "Added constraint: No downtime" in notices(team.bob, "posted revision 2")[0].text
    await team.alice.click(card, "Lift my objection")
    await cat.click(card, "Overrule an objection")
    await cat.click(card, "Lift my objection")
    assert "Changes requested" in card.headline and "Too slow." not in card.text
    await team.admin.fill(card, "Overrule an objection", reason="Bob is away, and we have backups.")
    assert "Signed off" in card.headline and "we have backups" in card.text
    assert "we have backups" in notices(team.bob, "overruled")[0].text


@slack_only
async def test_the_form_picks_reviewers_whose_list_starts_with_that_plan(team):
    card = await post_plan(team.alice, reviewers=team.bob.id)
    await post_plan(team.alice)
    await team.bob.command("method list")
    assert team.bob.told.text.index("No.0001") < team.bob.told.text.index("No.0002")
    await team.bob.click(card, "Approve")
    await team.bob.command("method list")
    assert "Waiting for you" not in team.bob.told.text


@discord_only
async def test_a_reviewer_with_closed_direct_messages_is_mentioned_in_the_thread(team):
    team.stage.forbid("posts", "dm")
    card = await post_plan(team.alice)
    await team.alice.fill(team.alice.told, "Pick reviewers", reviewers=team.bob.id)
    await team.alice.fill(card, COPY)
    assert team.stage.notified() == [team.bob.id] and "asks you" in card.thread[-1].text


@slack_only
async def test_only_an_admin_changes_the_rules_which_reach_the_plans_under_review(team):
    await set_rules(team, critical="2")
    card = await post_plan(team.alice, verification=FIELDS["verification"].replace("yes", "no"))
    await team.bob.click(card, "Approve")
    assert (await team.bob.command("method rules")).form is None
    assert "critical plan needs  2" in team.bob.told.text and "1 of 2 approvals" in card.text
    await set_rules(team, critical="1")
    assert "Signed off" in card.headline and notices(team.alice, "changed the channel's rules")


@slack_only
async def test_a_plan_cannot_talk_its_tier_down_and_a_sign_off_against_the_council_shows(
    team, model
):
    fix = {"task": "switch", "flaw": "Nothing backs the table up.", "fix": "Dump it first."}
    model.answers(casper=opinion("reject", fixes=[fix]), melchior=opinion("approve", fixes=[fix]))
    tasks = FIELDS["tasks"].replace("Point the service at PostgreSQL", "Drop the production table")
    card = await post_plan(team.alice, tasks=tasks)
    assert "否決" in card.headline and "critical because it says “Drop the production" in card.text
    assert card.text.count("switch Nothing backs the table up. Fix: Dump it first.") == 1
    await team.bob.click(card, "Approve")
    assert "Signed off" in card.headline and "against the council's no" in card.text


@both_platforms
async def test_owners_are_told_when_their_task_is_ready_and_the_plan_ends_with_its_tasks(team):
    cat, (copy, switch) = team.member("cat"), JSON["tasks"]
    tasks = [copy | {"owner": "cat"}, switch | {"owner": "@Bob", "due": "2027-03-10"}]
    card = await post_file(team.alice, JSON | {"tasks": tasks})
    assert "@Bob · due 2027-03-10" in card.text
    stale = (await team.bob.click(card, COPY)).form
    await team.alice.fill(card, COPY, status="pending", owners=cat.id)
    await team.bob.submit(stale, status="pending")
    assert notices(cat, "ready") == []
    await team.bob.click(card, "Approve")
    assert len(notices(cat, "ready")) == 1 and notices(team.bob, "ready") == []
    await cat.fill(card, COPY, status="completed", evidence="9,412 rows in each")
    [ready] = notices(team.bob, "ready")
    assert "Point the service" in ready.text
    await team.bob.fill(card, SWITCH, status="skipped")
    assert "Done" in card.headline


@slack_only
async def test_a_withdrawn_plan_takes_no_more_changes(team):
    card = await post_plan(team.alice)
    labels = ("Approve with a note", COPY, "Revise")
    forms = [(await team.bob.click(card, label)).form for label in labels]
    assert (await team.bob.click(card, "Withdraw")).form is None
    await team.alice.fill(card, "Withdraw", reason="We are staying on MySQL.")
    for form in forms:
        outcome = await team.bob.submit(form)
        assert "was withdrawn" in str(outcome.inline_problems or team.bob.told.text)
    assert "Withdrawn" in card.headline and "staying on MySQL" in card.text
    assert "Approve" not in card.controls
