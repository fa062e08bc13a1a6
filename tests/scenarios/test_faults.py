"""Faults that one process can show. Crashes and signals are in tests/process."""

import asyncio
import math
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text

from bot.chat.cards import Colour
from bot.discord.interactions import DiscordInteraction
from core.service.health import open_jobs
from tests.rig.discord.api import EXPIRED_AS_REPORTED, EXPIRED_AS_UNKNOWN
from tests.rig.model import TOKENS_PER_CALL, UNITS
from tests.rig.postgres import set_read_only
from tests.rig.team import discord_only, slack_only
from tests.scenarios import plans

pytestmark = pytest.mark.slow

QUESTION = "Should standup move to 10:15?"
APPROVED = [Colour.BLUE] * 3


def fail_edits(team, status, times):
    if team.platform == "slack":
        return team.stage.slack.fail("chat.update", status=status, times=times or math.inf)
    return team.stage.inject_error("PATCH", "/channels/*/messages/*", status=status, times=times)


def counted(team, name, **labels):
    return team.bot.metrics.registry.get_sample_value(name, labels) or 0


def broken(*_):
    raise RuntimeError("a bug")


@asynccontextmanager
async def unwritable_ledger(team):
    async def read_only(value):
        if url := team.bot.settings.database_url:
            await set_read_only(url.get_secret_value(), value)
        else:
            await team.ledger.database.writer.execute(text(f"PRAGMA query_only={value}"))

    await read_only(1)
    yield
    await read_only(0)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("core.ledger.database._SAVE_PAUSES", (0.01,))
    monkeypatch.setattr("bot.discord.errors._SECONDS_BUSY", 0)


async def test_the_final_card_arrives_after_server_errors(team):
    fail_edits(team, 503, times=3)
    card = await team.alice.magi(QUESTION)
    assert card.colours == APPROVED and len(card.thread) == 3 and team.alice.inbox() == []


async def test_a_rate_limit_is_never_a_reason_to_give_up(team, model):
    model.hold()
    card = await team.alice.magi(QUESTION)
    fail_edits(team, 429, times=36 if team.platform == "slack" else 6)
    model.release()
    await team.settle()
    assert card.colours == APPROVED and len(card.thread) == 3 and team.alice.inbox() == []


@slack_only
async def test_updates_merge_while_slack_keeps_one_waiting(team, model):
    slack = team.stage.slack
    limit = slack.fail("chat.update", status=429, hold=True)
    model.hold()
    card = await team.alice.magi(QUESTION)
    model.release("melchior")
    await limit.reached.wait()
    model.release()
    await team.until(
        lambda: counted(team, "magi_decisions_total", platform="slack", result="approve")
    )
    limit.release()
    await team.settle()
    assert card.colours == APPROVED and card.edits <= 2


async def test_a_card_that_cannot_be_updated_gives_up_and_sends_the_result(team, model):
    model.hold()
    card = await team.alice.magi(QUESTION)
    fail_edits(team, 500, times=None)
    model.release()
    await team.settle()
    assert "承認" in team.alice.told.headline and "could not finish No.0001" in team.alice.told.text
    assert "Refresh" in card.controls
    assert counted(team, "magi_jobs_given_up_total", kind="draw-decision") >= 1
    assert len(team.alice.inbox()) == 1


@slack_only
async def test_a_vote_that_is_still_open_is_not_reported_as_unfinished(team, model):
    model.hold()
    card = await team.alice.magi(QUESTION)
    fault = fail_edits(team, 500, times=None)
    model.release("melchior")
    await team.until(lambda: counted(team, "magi_jobs_given_up_total", kind="draw-decision"))
    fault.times = 0
    model.release()
    await team.settle()
    assert card.colours == APPROVED and team.alice.inbox() == []


async def test_a_retry_asks_the_clerk_who_never_answered(team, model, monkeypatch):
    model.answers(clerk={"kind": "either_or", "suggestions": ["Use Postgres?", "Use DynamoDB?"]})
    with monkeypatch.context() as patch:
        patch.setattr("core.service.votes.vote_run.deliberate", broken)
        failed = await team.alice.magi("Postgres or DynamoDB?")
    retry = next(label for label in failed.controls if "Retry" in label)
    card = await team.alice.card_after(team.alice.click(failed, retry))
    assert "承認" not in card.headline and "Use Postgres?" in card.controls


@slack_only
async def test_unreadable_replies_are_counted_as_spent(team, model):
    model.answers(clerk="no JSON", plan="no JSON")
    await team.alice.magi(QUESTION)
    await team.alice.command("method", task="Move billing to PostgreSQL")
    assert counted(team, "magi_model_tokens_total") == 9 * TOKENS_PER_CALL
    assert counted(team, "magi_clerk_failures_total") == 1


@slack_only
async def test_the_counters_behind_alerts_start_at_zero(team):
    value_of = team.bot.metrics.registry.get_sample_value
    assert value_of("magi_jobs_given_up_total", {"kind": "draft"}) == 0
    assert value_of("magi_unit_failures_total", {"unit": "casper"}) == 0


@slack_only
async def test_a_long_outage_of_the_platform_is_outlasted(team, model):
    model.hold()
    card = await team.alice.magi(QUESTION)
    methods = ("chat.update", "chat.postMessage", "response_url")
    faults = [team.stage.slack.fail(method, status=503, times=math.inf) for method in methods]
    model.release()
    await team.until(lambda: counted(team, "magi_job_failures_total", kind="draw-decision") > 6)
    for fault in faults:
        fault.times = 0
    await team.settle()
    assert any("承認" in seen.headline for seen in (card, *team.alice.inbox()))


async def test_a_vote_that_keeps_failing_ends_in_an_error_on_its_card(team, monkeypatch):
    monkeypatch.setattr("core.service.votes.vote_run.deliberate", broken)
    card = await team.alice.magi(QUESTION)
    assert Colour.AMBER not in card.colours and "No verdict" in card.headline
    assert "Retry" in " ".join(card.controls)


async def test_a_draft_that_keeps_failing_tells_its_author(team, monkeypatch):
    monkeypatch.setattr("core.service.plans.plan_sources.draft_plan", broken)
    await team.alice.command("method", task="Move billing to PostgreSQL")
    assert len(team.alice.inbox()) == 2 and team.alice.told.controls
    assert counted(team, "magi_jobs_given_up_total", kind="draft") == 1


async def test_a_card_that_cannot_even_be_drawn_still_ends_in_a_message(team, monkeypatch):
    monkeypatch.setattr("bot.publishing.votes.decision_card", broken)
    await team.alice.command("magi", question=QUESTION)
    assert "Something went wrong" in team.alice.told.text and team.messages() == []


async def test_an_unwritable_ledger_holds_the_work_visibly_and_pays_once(team, model):
    model.answers(plan=plans.JSON)
    model.hold(*UNITS, "plan")
    vote, review = await team.alice.magi(QUESTION), await plans.post_plan(team.bob)
    await team.admin.command("method", task="Move billing to PostgreSQL")
    await model.asked("plan")
    await team.until(lambda: review.thread)
    async with unwritable_ledger(team):
        model.release()
        await team.until(lambda: "On hold" in vote.text and "On hold" in review.text)
        await team.until(lambda: "On hold" in team.admin.told.text)
        assert vote.colours == review.colours == []
        assert "On hold" in team.alice.told.text and "On hold" in team.bob.told.text
        await team.guest.seat.command("magi", question=QUESTION)
        assert "was not accepted" in team.guest.told.text
    await team.settle()
    assert vote.colours == review.colours == APPROVED and "On hold" not in vote.text + review.text
    assert "Post" in team.admin.told.controls and len(team.alice.inbox()) == 1
    assert [len(model.requests(name)) for name in (*UNITS, "plan")] == [2, 2, 2, 1]


@discord_only
@pytest.mark.parametrize("error", [EXPIRED_AS_REPORTED, EXPIRED_AS_UNKNOWN])
async def test_results_outlive_discords_tokens(team, model, error):
    model.answers(plan=plans.JSON)
    model.hold(*UNITS, "plan")
    card = await team.alice.magi(QUESTION)
    await team.bob.command("method", task="Move billing to PostgreSQL")
    team.stage.expire_tokens(error)
    await team.restart()
    model.release()
    await team.settle()
    assert card.colours == APPROVED and len(card.thread) == 3 and len(team.messages()) == 1
    assert "Your draft passes" in team.messages("dm")[-1].headline


@discord_only
async def test_a_placeholder_whose_token_expired_gives_way_to_one_card(team, model):
    team.stage.inject_error("PATCH", "/webhooks/*", status=503, times=1)
    model.hold()
    await team.alice.command("magi", question=QUESTION)
    team.stage.expire_tokens()
    model.release()
    await team.settle()
    assert [card.colours for card in team.messages()] == [APPROVED]
    assert team.stage.thinking() == []


@pytest.mark.parametrize("posts", [1, 3], ids=["the card", "a reply"])
async def test_a_post_that_was_not_recorded_is_found_after_a_restart(team, monkeypatch, posts):
    chat, posted = team.bot.chats[team.platform], []
    post = chat.post

    async def post_and_freeze(*args, **options):
        posted.append(await post(*args, **options))
        return posted[-1] if len(posted) < posts else await asyncio.Future()

    monkeypatch.setattr(chat, "post", post_and_freeze)
    await team.alice.seat.command("magi", question=QUESTION)
    await team.until(lambda: len(posted) == posts)
    await team.restart()
    await team.settle()
    [card] = team.messages()
    assert card.colours == APPROVED and len(card.thread) == 3


async def test_a_forms_text_is_handed_back_when_the_ledger_fails_or_its_decision_is_gone(team):
    card = await team.alice.magi(QUESTION)
    form = (await team.bob.click(card, "Appeal")).form
    async with unwritable_ledger(team):
        await team.bob.seat.submit(form, change="Term has ended.")
    assert "was not accepted" in team.bob.told.text and "Term has ended." in team.bob.told.text

    form = (await team.bob.click(card, "Record decision")).form
    await team.admin.command("magi clear")
    await team.admin.click(team.admin.told, team.admin.told.controls[0])
    await team.bob.submit(form, went_ahead="yes", why="The bus comes later.", outcome="fine")
    assert "The bus comes later." in team.bob.told.text and "fine" in team.bob.told.text
    assert "yes" not in team.bob.told.text and "unknown" not in team.bob.told.text


async def test_a_long_refused_text_is_handed_back_once(team):
    text = "The bus comes later. " * 250 + "So it does."
    await team.alice.command("magi", question="Why? " * 500, context=text)
    (file,) = plans.files_in(team.alice.inbox())
    assert text in file


@discord_only
@pytest.mark.parametrize("announced", [False, True])
async def test_discord_is_answered_only_for_a_stored_vote_which_outlasts_a_crash(
    team, monkeypatch, announced
):
    monkeypatch.setattr("bot.discord.tokens._PAUSES_TO_DEADLINE", (0,))
    announce, stored = DiscordInteraction.announce, []

    async def watched(interaction):
        stored.append(await open_jobs(team.ledger))
        return await announce(interaction) if announced else None

    monkeypatch.setattr(DiscordInteraction, "announce", watched)
    await team.bot.queue.drain(0)
    await team.alice.seat.command("magi", question=QUESTION)
    await team.restart()
    await team.settle()
    assert stored == [2] and [card.colours for card in team.messages()] == [APPROVED]
    assert team.stage.thinking() == []
