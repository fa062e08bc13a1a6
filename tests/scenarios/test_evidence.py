"""The council reads what the team sees."""

import json
from io import BytesIO

from PIL import Image

from tests.rig.model import images_of, text_of
from tests.rig.slack.world import BOT_USER
from tests.rig.team import slack_only
from tests.scenarios import plans

QUESTION = "Should standup move to 10:15?"
LOG = ("deploy.log", b"12:01 start\r\n12:02 ERROR disk full on db-2\r\n")


def casper_read(model):
    return text_of(model.requests("casper")[-1]["messages"][-1])


def png():
    Image.new("RGB", (8, 8), "red").save(written := BytesIO(), "PNG")
    return written.getvalue()


async def test_files_in_the_form_are_read_or_named_with_the_cause(team, model):
    form = (await team.alice.command("magi")).form
    files = [LOG, ("graph.png", png()), ("budget.xlsx", b"PK\x03\x04\0")]
    question = "Can we deploy? See https://wiki.example.com/runbook."
    card = await team.alice.card_after(team.alice.submit(form, question=question, file=files))
    assert "ERROR disk full on db-2" in casper_read(model)
    assert len(images_of(model.requests("casper")[-1])) == 1
    assert "Read: deploy.log, graph.png" in card.text and "Not read: budget.xlsx" in card.text
    assert "opens no links" in card.text


async def test_an_alert_and_its_thread_are_read_with_their_files(team, model):
    alert = await team.bob.say("p99 latency is 4.2 s on checkout", by="Datadog")
    await team.bob.say("It began with this deploy.", thread=alert, file=LOG)
    await team.alice.mention("Should we roll back?", thread=alert)
    for words in ("p99 latency is 4.2 s", "It began with this deploy.", "ERROR disk full"):
        assert words in casper_read(model)


async def test_a_chosen_message_is_read_with_its_file(team, model):
    message = await team.bob.say("Here is the log.", file=LOG)
    form = (await team.alice.choose(message, "ask")).form
    await team.alice.submit(form, question="Should we roll back?")
    assert casper_read(model).count("ERROR disk full") == 1


async def test_in_a_plans_thread_the_plan_is_read(team, model):
    plan = await plans.post_plan(team.alice)
    await team.bob.mention("Can we start this on Monday?", thread=plan)
    assert "The export locks the invoices table" in casper_read(model)
    assert "Can we start this on Monday?" in casper_read(model)


async def test_a_why_under_a_plan_asks_about_its_review(team, model):
    plan = await plans.post_plan(team.alice)
    await team.bob.mention("Casper, why did you approve?", thread=plan)
    assert "The answer of the unit." in plan.thread[-1].text and len(model.requests("casper")) == 1


async def test_a_unit_is_asked_why_by_button_and_by_mention(team, model):
    card = await team.alice.magi(QUESTION)
    await team.bob.fill(card, "Ask why", question="What about the school run?", unit="casper")
    assert len(card.thread[-1].blocks) == 1 and "The answer of the unit." in card.thread[-1].text
    assert "The reason of CASPER" in json.dumps(model.requests("why")[0])

    model.answers(why={"answer": "That is news to me.", "new_facts": True})
    await team.bob.mention("The room is booked at 10:15.", thread=card)
    answer = card.thread[-1]
    assert len(answer.blocks) == 3 and len(model.requests("casper")) == 1
    appeal = team.bob.fill(answer, "Appeal", change="The room is booked at 10:15.")
    await appeal
    assert "The room is booked" in casper_read(model)


@slack_only
async def test_a_why_further_down_a_thread_asks_about_its_last_vote(team, model):
    model.hold("casper")
    asked = await team.alice.mention("Should we roll back?")
    await team.until(lambda: asked.thread)
    await team.bob.mention("why so slow?", thread=asked)
    assert "still open" in team.bob.told.text
    model.release()
    await team.settle()
    await team.bob.mention("but why, Casper?", thread=asked)
    assert "About No.0001" in asked.thread[-1].headline and len(model.requests("why")) == 1
    await team.bob.mention("Should Casper tell the customers?", thread=asked)
    assert "[MAGI-DECISION No.0001]" in casper_read(model)


@slack_only
async def test_a_why_elsewhere_asks_about_the_number_that_it_names(team, model):
    card = await team.alice.magi(QUESTION)
    await team.bob.mention("Why No.1?")
    assert "About No.0001" in card.thread[-1].headline and "No.0001" in team.bob.told.text
    await team.bob.mention("Why No.7?")
    assert "No.0007" in team.bob.told.text and len(model.requests("casper")) == 1
    await team.bob.mention("Why not reverse No.1?")
    assert len(model.requests("casper")) == 2


async def test_an_answer_that_the_thread_cannot_have_goes_to_whoever_asked(team):
    card = await team.alice.magi(QUESTION)
    team.stage.forbid("posts")
    await team.bob.fill(card, "Ask why", question="Why 10:15?")
    assert sum("The answer of the unit." in each.text for each in team.bob.inbox()) == 1


@slack_only
async def test_a_mention_with_a_forward_a_paste_or_only_a_file(team, model):
    forward = {"is_share": True, "text": "Ready? --force\n\n" + "It failed again. " * 200}
    await team.alice.write({"text": f"<@{BOT_USER}> Roll back?", "attachments": [forward]})
    assert "<question>\nRoll back?\n" in casper_read(model) and "--force" in casper_read(model)
    await team.alice.mention("Restart it?\n" + "ERROR disk full\n" * 200 + "--critical")
    assert "<question>\nRestart it?\n" in casper_read(model) and "ERROR" in casper_read(model)
    await team.alice.write({"text": f"<@{BOT_USER}>"}, file=LOG)
    assert "not read the file yet" in team.alice.told.text


async def test_the_verdict_shows_before_the_summing_up_which_outlasts_a_restart(team, model):
    model.hold("summing_up")
    card = await team.alice.magi(QUESTION)
    await team.until(lambda: "summing up" in card.text)
    assert "APPROVE" in card.headline
    await team.restart()
    model.release()
    await team.settle()
    assert "The advice of the clerk." in card.text and len(model.requests("casper")) == 1


async def test_options_are_given_or_confirmed(team, model):
    ranking = {"ranking": ["Redis", "Postgres"], "acceptable": ["Redis"]}
    model.answers(melchior=ranking, balthasar=ranking, casper=ranking)
    card = await team.alice.magi("Which for the cache?", option=["Postgres", "Redis"])
    assert "Redis" in card.headline

    model.answers(clerk={"kind": "either_or", "options": ["Postgres", "Redis"]})
    stopped = await team.alice.magi("Postgres or Redis?")
    card = await team.alice.card_after(team.alice.click(stopped, stopped.controls[0]))
    assert "APPROVE" in card.headline and "Redis" in card.headline


async def test_the_brief_is_edited_by_admins_and_read_by_every_vote(team, model):
    await team.alice.command("magi brief")
    assert "no brief yet" in team.alice.told.text and "Edit" not in team.alice.told.controls
    await team.admin.submit((await team.admin.command("magi brief")).form, text="We run a bakery.")
    assert "@ada edited Channel brief" in team.messages()[0].headline
    card = await team.alice.magi(QUESTION)
    await team.alice.click(card, "Details")
    assert "We run a bakery." in casper_read(model)
    assert "channel brief, version 1" in team.alice.told.text
    await team.admin.submit((await team.admin.command("magi brief")).form, text="")
    await team.alice.magi(QUESTION)
    assert "bakery" not in casper_read(model)
