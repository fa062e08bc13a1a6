import asyncio
from contextlib import suppress

import pytest

from bot.chat.cards import Action, File
from bot.chat.events import Clicked, HomeOpened
from bot.chat.hand_back import hand_back
from bot.chat.ports import Undeliverable
from bot.slack.api import OutcomeUnknown
from core.locales import Refusal
from core.service.caller import Role
from tests.bot.contract import CARD, FORM, ScriptedBot, note
from tests.rig.slack.world import BOT_USER, ORGANISATION

both_transports = pytest.mark.parametrize("transport", ["socket", "http"])
PARTNER_ADMIN = {"enterprise_id": "EPARTNER", "is_admin": True}


@both_transports
async def test_nothing_is_acknowledged_before_its_flow_has_stored_it(stage, slack, bot, alice):
    await bot.post(alice)
    form, said = await bot.form_for(alice), await alice.say("Ship?")
    for act in (
        lambda: alice.type("/magi Ship?"),
        lambda: alice.click(stage.messages()[0], "Appeal"),
        lambda: alice.submit(form),
        lambda: alice.choose(said, "ask"),
        lambda: alice.mention("Ship?"),
    ):
        slack.ack_seconds.clear()

        async def store(interaction):
            interaction.promise()
            for _ in range(3):  # round trips, in which an early ack would arrive
                await interaction.role()
            assert slack.ack_seconds == []

        bot.then(store)
        await act()


async def test_a_stored_request_is_acknowledged_before_its_flow_ends(
    slack, bot, alice, monkeypatch
):
    monkeypatch.setattr("bot.slack.interaction.ACK_PATIENCE", 60)

    async def linger(interaction):
        await interaction.announce()
        await slack.until(lambda: slack.ack_seconds)

    bot.then(linger)
    await alice.type("/magi Ship?")

    assert len(slack.ack_seconds) == 1


@both_transports
async def test_a_refusal_that_cannot_be_said_is_not_acknowledged(slack, bot, alice, monkeypatch):
    async def refuse(interaction):
        with suppress(OutcomeUnknown):
            await hand_back(interaction, note("Try again"), [])

    for method in ("response_url", "chat.postEphemeral", "chat.postMessage"):
        slack.fail(method, status=503)
    monkeypatch.setattr("tests.rig.slack.server.ACK_LIMIT", 0.5 if slack.sockets else 60)
    bot.then(refuse)
    with pytest.raises(AssertionError, match=r"no ack|answered 500"):
        await alice.type("/magi Ship?")


async def test_a_refusal_is_said_before_the_ack(slack, bot, alice):
    held = slack.fail("response_url", hold=True)
    bot.then(lambda interaction: hand_back(interaction, note("Try again"), []))
    asking = asyncio.create_task(alice.type("/magi Ship?"))
    await held.reached.wait()
    await bot.interaction.role()  # a round trip, in which an early ack would arrive
    assert slack.ack_seconds == []
    held.release()
    assert [seen.text for seen in (await asking).private] == ["Try again"]


async def test_in_a_flood_acks_are_not_held(slack, bot, alice, monkeypatch):
    monkeypatch.setattr("bot.slack.listeners._MOST_HELD_ACKS", 1)
    monkeypatch.setattr("bot.slack.interaction.ACK_PATIENCE", 60)
    for _ in range(2):
        bot.then(lambda _: slack.until(lambda: len(slack.ack_seconds) == 2))
    await asyncio.gather(alice.type("/magi One?"), alice.type("/magi Two?"))
    assert len(bot.heard) == 2


@both_transports
async def test_a_private_answer_lets_the_ack_go_and_the_flow_is_drained(slack, bot, alice):
    stored = asyncio.Event()

    async def slow(interaction):
        await interaction.tell(note("Working"))
        await slack.until(lambda: slack.ack_seconds)
        stored.set()
        await interaction.tell(note("Done"))

    bot.then(slow)
    typing = asyncio.create_task(alice.type("/magi Ship?"))
    await stored.wait()
    await bot.adapter.drain()
    assert [seen.headline for seen in alice.inbox()] == ["Working", "Done"]
    assert not bot.adapter.connected
    await typing


@both_transports
async def test_problems_are_shown_inline_and_a_correction_is_a_new_delivery(bot, alice):
    form = await bot.form_for(alice)
    bot.then(lambda interaction: interaction.refuse({"reason": "Too vague"}, note("Fallback")))
    outcome = await alice.submit(form)
    assert (outcome.inline_problems, outcome.private) == ({"reason": "Too vague"}, [])
    await alice.submit(form, reason="CI is green")
    await alice.repeat()
    refused, accepted, repeated = (interaction.idempotency_key for interaction, _ in bot.heard[1:])
    assert refused != accepted == repeated


@both_transports
async def test_a_refusal_after_the_ack_shows_the_card(slack, bot, alice, monkeypatch):
    monkeypatch.setattr("bot.slack.interaction.ACK_PATIENCE", 0)

    async def late(interaction):
        await slack.until(lambda: len(slack.ack_seconds) == 2)
        await interaction.refuse({"reason": "Too vague"}, note("Fallback"))

    form = await bot.form_for(alice)
    bot.then(late)
    outcome = await alice.submit(form)
    assert (outcome.inline_problems, outcome.private[0].headline) == ({}, "Fallback")


async def test_a_problem_that_names_no_field_shows_the_card(bot, alice):
    form = await bot.form_for(alice)
    bot.then(lambda interaction: interaction.refuse({"elsewhere": "No"}, note("Fallback")))
    assert (await alice.submit(form)).private[0].headline == "Fallback"


async def test_a_form_that_comes_too_late_is_explained(slack, bot, alice):
    async def late(interaction):
        slack.advance(4)
        await interaction.open(FORM)

    bot.then(late)
    with pytest.raises(Undeliverable, match="form_late"):
        await alice.command("magi")


async def test_a_message_is_read_without_slacks_markup(stage, bot, alice):
    bob = stage.seat("bob")
    text = (
        f"<@{BOT_USER}>, may <@{bob.id}> tell <!here> and <#C1|ops> about &lt;b&gt; &amp;amp; "
        "<https://a.example/?a&amp;b|this>, <https://b.example> or <http://c.example|c.example>?"
    )
    await alice.write({"text": text})
    assert bot.event.message.text == (
        "may @bob tell @here and #ops about <b> &amp; "
        "this (https://a.example/?a&b), https://b.example or c.example?"
    )


async def test_a_direct_message_counts_as_one_mention(stage, bot):
    alice = stage.seat("alice", "dm")
    await alice.say("Ship?")
    await alice.mention("Really?")
    assert [event.message.text for _, event in bot.heard] == ["Ship?", "Really?"]


@pytest.mark.parametrize("channel", ["general", "dm"])
@pytest.mark.parametrize(
    "mark", [{"bot_id": "BOTHER"}, {"edited": {"ts": "1.2"}}, {"subtype": "channel_topic"}]
)
async def test_bots_edits_and_notices_are_never_answered(stage, bot, channel, mark):
    await stage.seat("alice", channel).write({"text": f"<@{BOT_USER}> Ship?", **mark})
    assert bot.heard == []


async def test_the_home_tab_is_drawn_and_redrawn(stage, bot, alice):
    bot.then(lambda interaction: interaction.replace(CARD))
    home = await alice.open_home()
    assert (bot.event, home.headline) == (HomeOpened(), "APPROVE 2:1")
    bot.then(lambda interaction: interaction.replace(note("Page 2")))
    await alice.click(home, "Appeal")
    assert (bot.event, home.text) == (Clicked(Action.of("appeal", 7)), "Page 2")
    assert bot.interaction.place.scope.channel == stage.seat("alice", "dm").channel.id


@pytest.mark.parametrize(
    ("info", "role"),
    [
        ({"is_owner": True}, Role.ADMIN),
        ({"is_ultra_restricted": True}, Role.OUTSIDER),
        ({"is_stranger": True}, Role.OUTSIDER),
        ({"team_id": "TPARTNER", "is_admin": True, "enterprise_user": None}, Role.OUTSIDER),
        ({"team_id": "TPARTNER", "enterprise_user": PARTNER_ADMIN}, Role.OUTSIDER),
        ({"enterprise_user": {"enterprise_id": ORGANISATION, "is_admin": True}}, Role.ADMIN),
        (
            {
                "team_id": "TSIS",
                "is_admin": True,
                "enterprise_user": {"enterprise_id": ORGANISATION},
            },
            Role.MEMBER,
        ),
    ],
)
async def test_standing_is_judged_in_the_installations_workspace(bot, alice, info, role):
    alice.user.overrides = info
    await alice.mention("Ship?")
    await alice.forge(Action("appeal"))
    for interaction, _ in bot.heard:
        assert interaction.place.scope.workspace == "THOME"
        assert await interaction.role() is role


async def test_a_payload_that_names_a_partners_workspace_is_not_believed(stage, slack):
    slack.methods.organisation = None
    bot = await ScriptedBot(stage).start()
    partner = stage.seat("pat", workspace="partner", role=Role.ADMIN)
    partner.user.overrides = {"enterprise_user": None}
    await partner.forge(Action("appeal"))
    assert bot.interaction.place.scope.workspace == "THOME"
    assert await bot.interaction.role() is Role.OUTSIDER


async def test_telling_falls_back_to_an_ephemeral_and_then_a_direct_message(
    stage, slack, bot, alice
):
    slack.fail("response_url", status=500, times=2)
    await alice.command("magi history")
    await bot.interaction.tell(note("One"))
    stage.forbid("posts")
    await bot.interaction.tell(note("Two"))
    assert [(seen.ephemeral, seen.channel.kind) for seen in alice.inbox()] == [
        (True, "public"),
        (False, "im"),
    ]


async def test_a_told_file_goes_by_direct_message_and_the_card_says_so(stage, bot, alice):
    bot.then(lambda interaction: interaction.tell(note("Export"), File("all.md", b"# All")))
    (told,) = (await alice.command("magi history")).private
    assert "I sent you all.md in a direct message." in told.text
    assert [seen.files for seen in stage.messages("dm")] == [{"all.md": b"# All"}]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"url_private": "http://127.0.0.1:1/plan.md"}, "file_elsewhere"),
        ({"url_private": ""}, "file_elsewhere"),
        ({"size": 11 * 2**20}, "file_too_large"),
    ],
)
async def test_a_foreign_or_huge_file_is_not_fetched(slack, bot, alice, change, code):
    said = await alice.say("Plan", file=("plan.md", b"# Plan"))
    said.shared[0][0].update(change)
    await alice.choose(said, "ask")
    with pytest.raises(Refusal, match=code):
        await bot.event.message.uploads[0].read()
    assert slack.calls["download"] == []


async def test_a_slack_connect_file_is_looked_up_by_its_id(slack, bot, alice):
    alice.channel.connect = True
    said = await alice.say("Plan", file=("plan.md", b"# Plan"))
    await alice.choose(said, "ask")
    (upload,) = bot.event.message.uploads
    assert (upload.name, upload.size, await upload.read()) == ("plan.md", 6, b"# Plan")
    slack.fail("files.info", error="access_denied")
    await alice.choose(said, "ask")
    with pytest.raises(Refusal, match="file_unreadable"):
        await bot.event.message.uploads[0].read()


@pytest.mark.parametrize(
    ("title", "filetype", "name"),
    [("Untitled", "text", "Untitled.txt"), ("Plan v1.2", "markdown", "Plan v1.2.md")],
)
async def test_a_snippet_is_named_after_its_type(bot, alice, title, filetype, name):
    said = await alice.say("", file=(title, b"# Plan"))
    said.shared[0][0].update(mode="snippet", filetype=filetype, mimetype="text/plain")
    await alice.choose(said, "ask")
    assert bot.event.message.uploads[0].name == name


async def test_slacks_login_page_is_not_taken_for_the_file(slack, bot, alice):
    slack.methods.scopes.remove("files:read")
    await alice.choose(await alice.say("Plan", file=("plan.md", b"# Plan")), "ask")
    with pytest.raises(Refusal, match="file_unreadable"):
        await bot.event.message.uploads[0].read()
