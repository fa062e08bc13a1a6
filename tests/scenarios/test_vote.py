import json

import pytest

from bot.chat.cards import Colour
from core.service.votes import vote_run as deliberation
from tests.rig.model import error, opinion
from tests.rig.team import slack_only

BLUE, RED, AMBER, GREY = Colour.BLUE, Colour.RED, Colour.AMBER, Colour.GREY
EVERYDAY = "Should standup move to 10:15?"
BAD_KEY = error(401, "Incorrect API key provided", code="invalid_api_key")
UNITS = ("melchior", "balthasar", "casper")


def everything_sent_to(model):
    bodies = [body for name in (*UNITS, "clerk") for body in model.requests(name)]
    return json.dumps(bodies, ensure_ascii=False)


async def test_the_majority_decides_an_everyday_question(team, model):
    model.answers(balthasar="reject")
    card = await team.alice.magi(EVERYDAY, label="rituals")
    assert card.colours == [BLUE, RED, BLUE]
    assert "承認 APPROVE" in card.headline and "MAGI-DECISION No.0001" in card.headline
    for shown in (EVERYDAY, "@alice", "rituals", "2 for, 1 against"):
        assert shown in card.text
    assert "The reason of BALTHASAR to reject." in card.blocks[1] and "rejects" in card.blocks[1]
    assert len(card.thread) == 3
    for shown in (
        "A factor for CASPER",
        "A risk for CASPER",
        "the mind of CASPER",
        "loopback-model",
    ):
        assert shown in card.thread[2].text
    assert team.alice.inbox() == []


async def test_one_dissent_vetoes_a_critical_question(team, model):
    model.answers(balthasar="reject")
    card = await team.alice.magi("Drop the old production tables?")
    assert "否決" in card.headline
    assert "matched:" in card.text and "production" in card.text.split("matched:")[1]
    for unit in UNITS:
        prompt = json.dumps(model.requests(unit)).lower()
        assert [other for other in UNITS if other in prompt] == [unit]


async def test_the_asker_can_lower_the_tier_and_the_card_says_despite_what(team, model):
    model.answers(balthasar="reject")
    card = await team.alice.magi("Delete the demo account?", tier="normal")
    assert "承認" in card.headline and "despite: Delete" in card.text


async def test_blocks_turn_one_by_one_and_two_votes_settle_it(team, model):
    model.hold()
    card = await team.alice.magi(EVERYDAY)
    assert card.colours == [AMBER] * 3 and "Deliberating" in card.headline
    model.release("casper")
    await team.until(lambda: card.colours == [AMBER, AMBER, BLUE])
    assert "承認" not in card.headline
    model.release("melchior")
    await team.until(lambda: "承認" in card.headline)
    assert card.colours == [BLUE, AMBER, BLUE] and card.thread == []
    model.release()
    await team.settle()
    assert "3:0" in card.headline and len(team.messages()) == 1


async def test_a_failure_never_settles_early_and_the_headline_owns_up(team, model):
    model.answers(melchior=BAD_KEY)
    model.hold("casper")
    card = await team.alice.magi(EVERYDAY, tier="critical")
    await team.until(lambda: card.colours == [GREY, BLUE, AMBER])
    assert "否決" not in card.headline
    model.release()
    await team.settle()
    assert "否決" in card.headline and "only because a unit failed" in card.headline
    assert "MAGI_API_KEY" in card.blocks[0]


async def test_three_failures_give_an_error_and_no_verdict(team, model):
    model.answers(**dict.fromkeys(UNITS, BAD_KEY))
    card = await team.alice.magi(EVERYDAY)
    assert "No verdict" in card.headline and card.text.count("MAGI_API_KEY") == 1
    assert "拒否" not in card.text and card.thread == [] and card.controls == ["Retry"]


async def test_weights_show_and_a_weighted_tie_rejects(team, model):
    await team.restart(MAGI_BALTHASAR_WEIGHT=2)
    model.answers(balthasar="reject")
    card = await team.alice.magi(EVERYDAY)
    assert "拒否" in card.headline and "×2" in card.blocks[1]
    assert "×" not in (await team.alice.magi(EVERYDAY, tier="critical")).text


async def test_the_bare_command_opens_a_form_that_outlives_a_restart(team, model):
    form = (await team.alice.command("magi")).form
    await team.restart()
    await team.alice.submit(form, question=EVERYDAY, context="Two people commute.", tier="critical")
    assert "chosen by the asker" in team.messages()[0].text
    assert "Two people commute." in everything_sent_to(model)


async def test_a_delivery_seen_twice_makes_one_decision(team, model):
    await team.alice.magi(EVERYDAY)
    await team.alice.repeat()
    assert len(team.messages()) == len(model.requests("casper")) == 1
    assert "No.0002" in (await team.bob.magi("Board games after work?")).headline


async def test_a_restart_finishes_the_vote_without_asking_a_unit_twice(team, model):
    model.hold("casper")
    card = await team.alice.magi(EVERYDAY)
    await team.until(lambda: "承認" in card.headline)
    await team.restart()
    model.release()
    await team.settle()
    assert card.colours == [BLUE] * 3 and len(card.thread) == 3 and len(team.messages()) == 1
    assert [len(model.requests(name)) for name in ("melchior", "balthasar", "clerk")] == [1, 1, 1]


async def test_each_workspace_counts_for_itself(team):
    await team.alice.magi(EVERYDAY)
    assert "No.0002" in (await team.member("cy", "random").magi(EVERYDAY)).headline
    assert "No.0001" in (await team.member("dee", workspace="away").magi(EVERYDAY)).headline


async def test_a_pasted_key_is_masked_everywhere_and_makes_it_critical(team, model, migrated_home):
    key = "sk-" + "proj-" + "A1b2C3d4" * 6
    card = await team.alice.magi(f"Is {key} a nice name?", tier="normal")
    assert "Critical" in card.text and "rotate" in team.alice.told.text
    assert key not in card.text + everything_sent_to(model)
    assert all(key.encode() not in file.read_bytes() for file in migrated_home.iterdir())


async def test_hostile_text_stays_text(team, model):
    text = (
        "<!channel> @everyone <@U1> *b* _i_ `c` ||s|| [x](https://example.com) <https://a.b|c> &lt;"
    )
    model.answers(casper=opinion("reject", reason=text, risks=["# big\n> quote " + "😀" * 3000]))
    card = await team.alice.magi(f"{text} {'long ' * 370}?", label="@here")
    assert text in card.blocks[2] and text in card.thread[2].text
    assert "*b* _i_ `c` ||s||" in card.text.split("MELCHIOR")[0]
    await team.alice.click(card, "Details")
    assert any("long " * 369 in seen.text for seen in team.alice.inbox())


@slack_only
@pytest.mark.parametrize(("option", "limit"), [("question", 2000), ("context", 20000)])
async def test_input_past_a_limit_is_refused_in_private(team, option, limit):
    await team.alice.command("magi", **{"question": EVERYDAY, option: "x" * (limit + 1)})
    assert f"the limit is {limit}" in team.alice.told.text and team.messages() == []


async def test_the_card_speaks_the_language_of_the_question(team):
    await team.restart(MAGI_LANGUAGE="ja")
    assert "多数同意" in (await team.alice.magi("站会改到十点可以吗？")).headline
    assert "3:0" in (await team.alice.magi(EVERYDAY)).headline
    assert "賛成多数" in (await team.alice.magi("🍕?")).headline


async def test_the_stub_is_labelled_on_every_card(team):
    await team.restart(MAGI_MODEL="stub")
    for options in ({}, {"terminal": True}):
        assert "no judgement" in (await team.alice.magi(EVERYDAY, **options)).text


async def test_persona_files_are_read_at_every_vote_and_changes_are_noted(team, model, tmp_path):
    await team.restart(MAGI_PERSONAS_DIR=tmp_path)
    assert "built-in" not in (await team.alice.magi(EVERYDAY)).text
    (tmp_path / "casper.md").write_text("\ufeff# CASPER-3: Poet\r\nYou like rhymes.", "utf-8")
    (tmp_path / "melchior.md").write_text(" \n")
    await team.restart()
    card = await team.alice.magi(EVERYDAY)
    assert "Poet" in card.blocks[2] and "You like rhymes." in everything_sent_to(model)
    assert (
        "CASPER has changed" in card.text
        and "melchior.md in MAGI_PERSONAS_DIR is empty" in card.text
    )
    assert "has changed" not in (await team.alice.magi(EVERYDAY)).text


async def test_a_direct_message_is_a_private_vote(team):
    card = await team.member("alice", "dm").magi(EVERYDAY)
    assert "承認" in card.headline and team.messages() == []


@slack_only
async def test_where_the_bot_cannot_post_it_explains_and_answers_in_private(team):
    team.stage.forbid("posts")
    await team.alice.command("magi", question=EVERYDAY)
    result = team.alice.told
    assert team.messages() == [] and "承認" in result.headline
    await team.alice.click(result, "Details")
    assert "A risk for CASPER" in team.alice.told.text


async def test_when_the_card_is_deleted_the_asker_still_gets_the_result(team, model):
    model.hold()
    await team.stage.delete(await team.alice.magi(EVERYDAY))
    model.release()
    await team.settle()
    assert team.messages() == [] and len(team.alice.inbox()) == 1
    assert "承認" in team.alice.told.headline and "deleted" in team.alice.told.text


async def test_terminal_mode_is_remembered_and_shows_the_board_alone(team):
    await team.alice.command("magi display", mode="terminal")
    await team.restart()
    card = await team.bob.magi(EVERYDAY)
    assert "EX_MODE" in card.text and "The reason" not in card.text and card.colours == [BLUE] * 3
    await team.bob.fill(card, "Record decision", went_ahead="yes", why="Why not")
    pictures = [file for seen in team.messages() for file in seen.files.values()]
    assert [picture[:4] for picture in pictures] == [b"\x89PNG"]
    await team.bob.click(card, "Details")
    assert "The reason of CASPER" in team.bob.told.text
    assert "EX_MODE" not in (await team.member("bob", "random").magi(EVERYDAY)).text


async def test_without_uploads_terminal_mode_is_the_blocks_alone(team):
    team.stage.forbid("uploads")
    card = await team.alice.magi(EVERYDAY, terminal=True)
    assert "承認" in card.headline and len(team.messages()) == 1 and team.alice.inbox() == []


async def test_the_thread_shows_what_the_units_ran_and_drafted(team, model):
    def use(tool, **args):
        return [{"action": "tool", "tool": tool, "args": args}, "approve"]

    model.answers(
        melchior=use("run_script", language="python", code="print(6 * 7); print('x' * 900)"),
        balthasar=use("compose_text", kind="notice", title="New time", body="We meet at 10:15."),
    )
    thread = (await team.alice.magi(EVERYDAY)).thread
    assert "print(6 * 7)" in thread[0].text and "42" in thread[0].text
    files = {name: content for seen in thread for name, content in seen.files.items()}
    assert b"x" * 900 in files["melchior-1-1-output.txt"]
    assert b"We meet at 10:15." in files["balthasar-1-1-draft.md"]


@slack_only
async def test_help_lists_the_commands_as_they_are_typed(team):
    await team.restart(MAGI_COMMAND="council")
    await team.alice.type("/council help")
    for usage in ("/council QUESTION", "--critical | --normal", "/method on|off"):
        assert usage in team.alice.told.text


class TestTheClerk:
    EITHER = {"kind": "either_or", "suggestions": ["Use Postgres?", "Use DynamoDB?"]}

    async def test_it_stops_an_either_or_and_offers_each_option_once(self, team, model):
        model.answers(clerk=self.EITHER)
        card = await team.alice.magi("Postgres or DynamoDB?")
        assert "No verdict" in card.headline and card.colours == [] and card.thread == []
        assert card.controls == ["Use Postgres?", "Use DynamoDB?", "Reword", "Vote anyway"]
        await team.restart()
        vote = await team.bob.card_after(team.bob.click(card, "Use DynamoDB?"))
        assert "承認" in vote.headline and "Reworded from No.0001" in vote.text
        assert "No.0002" in card.text
        await team.alice.click(card, "Use DynamoDB?")
        assert "done already" in team.alice.told.text and len(team.messages()) == 2

    async def test_people_can_reword_or_vote_anyway(self, team, model):
        model.answers(clerk=[{"kind": "open"}, {"kind": "open"}, {"kind": "votable"}])
        card = await team.alice.magi("How do we save time?")
        assert (
            "承認" in (await team.alice.card_after(team.alice.click(card, "Vote anyway"))).headline
        )
        await team.alice.fill(card, "Reword", question="Should we skip Friday's standup?")
        assert "承認" in team.messages()[2].headline and "Friday" in team.messages()[2].text

    async def test_no_verdict_shows_while_it_could_still_raise_the_tier(self, team, model):
        model.answers(balthasar="reject", clerk={"critical": True, "stakes": "deletion"})
        model.hold("clerk")
        card = await team.alice.magi("Shall we tidy the attic?")
        await team.until(lambda: card.colours == [BLUE, RED, BLUE])
        assert "Deliberating" in card.headline
        model.release()
        await team.settle()
        assert "否決" in card.headline and "raised by the clerk" in card.text

    async def test_the_board_says_why_the_clerk_raised_the_tier(self, team, model):
        model.answers(clerk={"critical": True, "stakes": "deletion"})
        card = await team.alice.magi("Shall we tidy the attic?", terminal="true")
        assert "raised by the clerk" in card.text

    async def test_it_neither_lowers_a_tier_nor_overrules_the_asker(self, team, model):
        assert "Critical" in (await team.alice.magi("Delete the backups?")).text
        model.answers(clerk={"critical": True})
        assert "Critical" not in (await team.alice.magi(EVERYDAY, tier="normal")).text

    async def test_the_vote_goes_on_with_a_note_if_it_is_slow_or_fails(
        self, team, model, monkeypatch
    ):
        model.answers(clerk="no JSON here")
        card = await team.alice.magi(EVERYDAY)
        assert "承認" in card.headline and "The clerk did not check" in card.text
        monkeypatch.setattr(deliberation, "CLERK_GRACE_SECONDS", 0.01)
        model.hold("clerk")
        card = await team.alice.magi(EVERYDAY)
        await team.settle()
        assert "承認" in card.headline and "did not answer in time" in card.text

    async def test_it_can_be_turned_off(self, team, model):
        await team.restart(MAGI_CLERK="false")
        assert "承認" in (await team.alice.magi(EVERYDAY)).headline
        assert model.requests("clerk") == []
