import asyncio
import json

import pytest

from bot.chat.cards import Action, Colour
from tests.rig.model import error
from tests.rig.team import discord_only, slack_only

QUESTION = "Should standup move to 10:15?"
OUTAGE = error(401, "Incorrect API key provided", code="invalid_api_key")


def last_prompt(model):
    return json.dumps(model.requests("casper")[-1], ensure_ascii=False)


async def test_retry_asks_the_failed_unit_alone_and_acts_once(team, model):
    model.answers(melchior=[OUTAGE, "approve"], balthasar="reject")
    first = await team.alice.magi(QUESTION)
    await team.restart()
    second = await team.bob.card_after(team.bob.click(first, "Retry"))
    assert "承認" in second.headline and "Retry of No.0001" in second.text
    assert second.colours == [Colour.BLUE, Colour.RED, Colour.BLUE]
    assert [len(model.requests(unit)) for unit in ("melchior", "balthasar", "casper")] == [2, 1, 1]
    assert "拒否" in first.headline and "Retried as No.0002" in first.text
    assert "Retry" not in first.controls + second.controls and len(first.thread) == 3
    await team.alice.forge(Action.of("vote.retry", 1))
    assert "done already" in team.alice.told.text


async def test_an_appeal_votes_again_on_what_changed_and_keeps_the_tier(team, model):
    model.answers(balthasar=["reject", "approve"])
    first = await team.alice.magi(QUESTION, tier="critical")
    form = (await team.bob.click(first, "Appeal")).form
    assert "tier" not in form.values
    await team.restart()
    await team.bob.submit(form, change="Everyone has agreed.")
    second = team.messages()[1]
    assert "承認" in second.headline and "Critical" in second.text
    assert "Appeal of No.0001 (否決 VETO)" in second.text
    assert "否決" in first.headline and "Appealed as No.0002" in first.text
    assert "Everyone has agreed." in last_prompt(model) and "Everyone has agreed." in second.text


async def test_what_an_appeal_says_can_raise_the_tier(team):
    await team.alice.fill(
        await team.alice.magi(QUESTION, tier="normal"), "Appeal", change="It now hits production."
    )
    assert "Critical" in team.messages()[1].text


async def test_asking_again_shows_the_earlier_verdict_of_this_channel_only(team, model):
    model.answers(melchior=["reject", "approve"], casper=["reject", "approve"])
    await team.alice.magi(QUESTION)
    assert "No.0001 was 拒否 REJECT" in (await team.bob.magi("should  standup move to 10:15")).text
    assert "Asked before" not in (await team.member("bob", "random").magi(QUESTION)).text


async def test_the_team_records_what_it_did_and_later_how_it_went(team):
    card = await team.alice.magi(QUESTION)
    await team.restart()
    await team.bob.fill(card, "Record decision", went_ahead="no", why="School runs")
    assert "The team did not go ahead" in card.text and "School runs" in card.text
    assert "承認" in card.headline and "@bob" in card.text and len(card.thread) == 3
    await team.alice.fill(card, "Record decision", outcome="Nobody minded")
    assert all(text in card.text for text in ("did not go ahead", "School runs", "Nobody minded"))


async def test_a_guest_may_ask_but_not_speak_for_the_team(team):
    card = await team.guest.magi(QUESTION)
    assert (await team.guest.click(card, "Record decision")).form is None
    assert "Guests" in team.guest.told.text
    await team.restart(MAGI_ALLOW_GUESTS="true")
    assert (await team.guest.click(card, "Record decision")).form


@discord_only  # Slack leaves the form open
async def test_a_refused_form_keeps_what_was_typed(team):
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    await team.alice.fill(await team.alice.magi(QUESTION), "Appeal", change="A long argument.")
    refusal = team.alice.told
    assert "Try again in" in refusal.text
    await team.restart()
    assert (await team.alice.click(refusal, "Fix")).form.values["change"] == "A long argument."


async def test_another_channel_or_workspace_sees_nothing_by_forged_buttons(team):
    await team.alice.magi(QUESTION)
    for stranger in (team.member("alice", "random"), team.member("eve", workspace="away")):
        for name in ("details", "refresh", "retry", "appeal", "record", "anyway", "reword"):
            outcome = await stranger.forge(Action.of(f"vote.{name}", 1))
            assert outcome.form is None and "has no decision No.0001" in stranger.told.text


@pytest.mark.parametrize("forged", ["nothing", "vote.details", "vote.details:-1", "vote.retry:1:2"])
async def test_a_malformed_button_gets_a_plain_answer(team, forged):
    await team.alice.forge(Action.decode(forged))
    assert "not one that MAGI knows" in team.alice.told.text


class TestInThreads:
    async def test_a_mention_is_answered_there_with_the_discussion_as_context(self, team, model):
        root = await team.bob.say("The production database was slow at nine.")
        await team.alice.say("And I have a school run.", thread=root)
        await team.alice.mention(QUESTION, thread=root)
        card = next(seen for seen in root.thread if "MAGI-DECISION" in seen.headline)
        assert "承認" in card.headline and "read 3 messages" in card.text
        assert "Critical" not in card.text and team.messages() == []
        assert "slow at nine" in last_prompt(model) and "school run" in last_prompt(model)
        await team.bob.mention("And to 10:30?", thread=root)
        assert "The reason of" not in last_prompt(model)

    async def test_the_word_list_sees_the_chosen_message(self, team, model):
        root = await team.bob.say("I plan to wipe the production database.")
        form = (await team.alice.choose(root, "ask")).form
        assert form.values["question"] == "I plan to wipe the production database."
        await team.restart()
        await team.alice.submit(form, question="Is Bob's idea good?")
        assert "Critical" in root.thread[0].text and "read 1 message" in root.thread[0].text
        assert "wipe the production database" in last_prompt(model)

    async def test_the_middle_of_a_thread_is_dropped_to_fit(self, team, model):
        await team.restart(MAGI_MAX_PROMPT_TOKENS=4000)
        root = await team.bob.say("the very first " + "a word " * 100)
        for number in range(11):
            await team.bob.say(f"note {number} " + "a word " * 270, thread=root)
        await team.alice.mention(QUESTION, thread=root)
        assert "the very first" in last_prompt(model) and "note 10 " in last_prompt(model)
        assert "note 4 " not in last_prompt(model)
        assert any("Read in part: the thread" in seen.text for seen in root.thread)

    async def test_where_it_may_not_read_it_uses_that_message_alone(self, team, model):
        team.stage.forbid("reading")
        root = await team.bob.say("Something unread.")
        await team.alice.mention(QUESTION, thread=root)
        assert any("read 1 message" in seen.text for seen in root.thread)
        assert "Something unread" not in last_prompt(model)

    async def test_a_key_in_the_thread_never_reaches_the_model(self, team, model):
        key = "ghp" + "_" + "A1b2C3" * 6
        await team.alice.mention(QUESTION, thread=await team.bob.say(f"use {key}"))
        assert key not in last_prompt(model) and "use [secret]" in last_prompt(model)

    async def test_the_author_of_a_key_is_the_one_told_to_rotate_it(self, team):
        root = await team.bob.say("Shall we use " + "ghp" + "_" + "A1b2C3" * 6 + "?")
        await team.alice.choose(root, "ask")
        assert "rotate" in team.bob.told.text and team.alice.inbox() == []

    async def test_a_thread_that_cannot_be_read_does_not_lose_the_vote(self, team, monkeypatch):
        async def broken(_):
            raise ConnectionError

        monkeypatch.setattr(team.bot.chats[team.platform], "read_thread", broken)
        assert "read 1 message" in (await team.alice.mention(QUESTION)).thread[0].text

    async def test_the_same_words_in_another_thread_are_another_question(self, team):
        for topic in ("A new kettle.", "A new sofa."):
            root = await team.bob.say(topic)
            await team.alice.mention("Should we do this?", thread=root)
        assert all("Asked before" not in seen.text for seen in root.thread)

    async def test_a_mention_takes_flags_and_help_is_no_vote(self, team):
        assert "Critical" in (await team.alice.mention(f"--critical {QUESTION}")).thread[0].text
        assert (await team.alice.mention("help")).thread == []
        assert "Mention me" in team.alice.told.text


async def test_a_retry_still_lets_the_clerk_stop_an_either_or(team, model):
    callers = ("melchior", "balthasar", "casper")
    model.answers(**dict.fromkeys(callers, OUTAGE), clerk=[OUTAGE, {"kind": "either_or"}])
    first = await team.alice.magi("Postgres or DynamoDB?")
    model.answers(**dict.fromkeys(callers, "approve"))
    second = await team.alice.card_after(team.alice.click(first, "Retry"))
    assert "No verdict" in second.headline and "Vote anyway" in second.controls


async def test_details_carry_a_long_context_in_full(team):
    card = await team.alice.magi(QUESTION, context="fact " * 400 + "the end")
    await team.alice.click(card, "Details")
    [text] = [file for seen in team.alice.inbox() for file in seen.files.values()]
    assert text.endswith(b"the end\n")


@discord_only
async def test_a_result_sent_by_direct_message_has_no_buttons_for_that_other_channel(team):
    team.stage.forbid("posts")
    await team.alice.mention(QUESTION)
    assert "承認" in team.alice.told.headline and team.alice.told.controls == []


@slack_only
async def test_a_mistyped_command_is_handed_back_with_its_key_masked(team):
    key = "ghp" + "_" + "A1b2C3" * 6
    await team.alice.type(f'/magi Should we use {key}? --context "oops')
    refusal, warning = team.alice.inbox()
    assert "Should we use [secret]?" in refusal.text and "rotate" in warning.text


async def test_a_double_click_on_a_form_starts_one_vote(team):
    card = await team.alice.magi("Should standup move to 10:15?")
    appeal = (await team.bob.click(card, "Appeal")).form, {"change": "Term has ended."}
    question = (await team.bob.command("magi")).form, {"question": "Shall we meet on Fridays?"}
    for form, values in (appeal, question):
        await asyncio.gather(*(team.bob.submit(form, **values) for _ in range(2)))
    assert len(team.messages()) == 3
    assert team.platform == "slack" or team.stage.thinking() == []
