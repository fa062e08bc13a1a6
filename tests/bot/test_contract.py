"""What flows may count on from the two ports, on every platform."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import pytest

from bot.chat.cards import Action, Block, Button, Card, Colour, File, Menu, Preformatted, Small
from bot.chat.events import Clicked, Mentioned
from bot.chat.ports import MessageGone, Reply, Undeliverable
from bot.chat.text import Code, Link, Mention, Person, Strong, Time, line
from core.service.caller import Role
from tests.bot.contract import CARD, FORM, LONG_FORM, ScriptedBot, note
from tests.rig.discord.stage import DiscordStage
from tests.rig.slack.stage import SlackStage
from tests.rig.stage import ALERTERS

STAGES = {
    "slack-socket": partial(SlackStage, "socket"),
    "slack-http": partial(SlackStage, "http"),
    "discord": DiscordStage,
}
UNRULY = "<!channel> @everyone @here <@U1> <@123> *b* _i_ `c` ~s~ &amp; [x](https://a.example)"


@pytest.fixture(params=STAGES)
async def stage(request):
    async with STAGES[request.param]() as stage:
        yield stage


@pytest.fixture
async def bot(stage):
    return await ScriptedBot(stage).start()


@pytest.fixture
def alice(stage, bot):
    return stage.seat("alice")


async def test_a_command_arrives_with_its_options_and_its_actor(stage, bot, alice):
    await alice.command(
        "magi",
        question="Is a < b & c?",
        tier="critical",
        label="R&D",
        terminal=True,
        option=["A", "B c"],
    )
    assert bot.adapter.connected
    assert (bot.event.command.root, bot.event.command.name) == ("magi", "")
    assert bot.event.options == {
        "question": "Is a < b & c?",
        "tier": "critical",
        "label": "R&D",
        "terminal": "true",
        "option": "A\nB c",
    }
    assert bot.interaction.actor == alice.id
    assert bot.interaction.place.scope.platform == stage.platform
    assert bot.interaction.clicked is None


async def test_subcommands_arrive_as_themselves(bot, alice):
    await alice.command("magi show", number=7)
    await alice.command("method mode", mode="on")
    await alice.command("method list")
    assert [(event.command.name, event.options) for _, event in bot.heard] == [
        ("show", {"number": "7"}),
        ("mode", {"mode": "on"}),
        ("list", {}),
    ]


async def test_channels_workspaces_and_direct_messages_are_scopes_of_their_own(stage, bot, alice):
    here = (await bot.place_of(alice)).scope
    next_door = (await bot.place_of(stage.seat("alice", "random"))).scope
    abroad = (await bot.place_of(stage.seat("alice", workspace="other"))).scope
    direct = (await bot.place_of(stage.seat("alice", "dm"))).scope
    assert len({scope.channel for scope in (here, next_door, abroad, direct)}) == 4
    assert here.workspace == next_door.workspace != abroad.workspace


async def test_only_a_repeated_delivery_keeps_its_key(bot, alice):
    await alice.command("magi", question="Ship?")
    await alice.command("magi", question="Ship?")
    await alice.repeat()
    first, second, *again = (interaction.idempotency_key for interaction, _ in bot.heard)
    assert first != second
    assert again == [second]


@pytest.mark.parametrize("role", Role)
async def test_standing_is_what_the_platform_says_now(stage, bot, alice, role):
    if (stage.platform, role) == ("discord", Role.OUTSIDER):
        role = Role.MEMBER  # a Discord server has no outsiders
    await bot.place_of(alice)
    await bot.place_of(stage.seat("alice", role=role))
    assert await bot.interaction.role() is role


async def test_telling_is_private_and_can_be_repeated(stage, bot, alice):
    async def chatter(interaction):
        for number in range(7):
            await interaction.tell(note(f"Note {number}"))

    bot.then(chatter)
    outcome = await alice.command("magi history")
    assert [seen.headline for seen in outcome.private] == [f"Note {n}" for n in range(7)]
    assert stage.messages() == stage.seat("bob").inbox() == []


async def test_a_file_can_be_told(stage, bot, alice):
    bot.then(lambda interaction: interaction.tell(note("Export"), File("all.md", b"# All")))
    (told,) = (await alice.command("magi history")).private
    assert (told.headline, told.files) == ("Export", {"all.md": b"# All"})
    assert stage.messages() == []


async def test_an_announced_card_is_posted_once_and_edited_after_a_restart(stage, bot, alice):
    kept = {}

    async def vote(interaction):
        kept["reply"] = reply = await interaction.announce()
        for _ in range(2):
            kept["card"] = await bot.chat.post(interaction.place, CARD, key="k", answering=reply)

    bot.then(vote)
    await alice.command("magi", question="Ship?")
    (seen,) = stage.messages()
    assert seen.headline == "APPROVE 2:1"
    assert seen.colours == [Colour.BLUE, Colour.RED, Colour.AMBER]
    assert "Nobody is on call." in seen.blocks[1]
    assert "Ship on Friday?" in seen.text and "VOTE 2:1" in seen.text
    assert seen.controls == ["Appeal", "Personas"]

    await bot.start()
    await bot.chat.edit(kept["card"], note("Withdrawn"), answering=kept["reply"])
    assert (seen.text, seen.colours, seen.controls) == ("Withdrawn", [], [])


async def test_a_thread_takes_replies_and_files_once_each(stage, bot, alice):
    posted = await bot.post(alice)
    thread = await bot.chat.open_thread(posted, "Reasons")
    assert await bot.chat.open_thread(posted, "Reasons") == thread
    assert thread.scope == posted.place.scope
    for _ in range(2):
        await bot.chat.post(thread, note("Because"), key="reason")
        await bot.chat.attach(thread, File("plan.md", b"# Plan"), key="plan")
    reply, attached = stage.messages()[0].thread
    assert (reply.headline, attached.files) == ("Because", {"plan.md": b"# Plan"})


async def test_buttons_and_menus_work_after_a_restart(stage, bot, alice):
    posted = await bot.post(alice)
    await bot.start()
    await alice.click(stage.messages()[0], "Appeal")
    assert bot.event == Clicked(Action("appeal", ("7",)))
    assert bot.interaction.clicked == posted
    bot.then(lambda interaction: interaction.replace(note("Redrawn")))
    await alice.click(stage.messages()[0], "Personas")
    assert bot.event == Clicked(Action("personas"))
    assert [seen.text for seen in stage.messages()] == ["Redrawn"]


async def test_a_private_card_is_replaced_in_place(stage, bot, alice):
    bot.then(lambda interaction: interaction.replace(CARD))
    (page,) = (await alice.command("magi history")).private
    bot.then(lambda interaction: interaction.replace(note("Page 2")))
    await alice.click(page, "Appeal")
    assert bot.interaction.clicked is None
    assert [seen.text for seen in alice.inbox()] == ["Page 2"]
    assert stage.messages() == []


async def test_a_forged_button_arrives_in_the_scope_of_the_forger(stage, bot):
    mallory = stage.seat("mallory", "random")
    place = await bot.place_of(mallory)
    await mallory.forge(Action.of("appeal", 7))
    assert (bot.event, bot.interaction.place) == (Clicked(Action.of("appeal", 7)), place)


async def test_a_form_is_submitted_after_a_restart(stage, bot, alice):
    posted = await bot.post(alice)
    bot.then(lambda interaction: interaction.open(FORM))
    form = (await alice.click(stage.messages()[0], "Appeal")).form
    assert (form.title, form.labels["reason"]) == ("Appeal", "What changed?")
    assert (form.values["reason"], form.values["where"]) == ("Tests\npass", "b")

    await bot.start()
    await alice.submit(form, reason=UNRULY, file=("plan.md", b"# Plan"))
    assert bot.event.action == FORM.action
    assert bot.event.values == {"reason": UNRULY, "note": "", "where": "b"}
    (upload,) = bot.event.uploads
    assert (upload.name, upload.size, await upload.read()) == ("plan.md", 6, b"# Plan")
    assert (bot.interaction.place, bot.interaction.clicked) == (posted.place, posted)


async def test_a_form_takes_people_a_date_and_several_files(stage, bot, alice):
    bob = stage.seat("bob")
    form = await bot.form_for(alice, LONG_FORM.filled({"reviewers": bob.id}))
    assert (form.values["reviewers"], form.values["due"]) == (bob.id, "2027-01-31")
    both = f"{bob.id},{alice.id}"
    await alice.submit(form, reviewers=both, file=[("a.png", b"1"), ("b.pdf", b"2")])
    sixth = {"sixth": ""} if stage.platform == "slack" else {}
    assert (
        bot.event.values
        == {"reviewers": both, "due": "2027-01-31", "fourth": "", "fifth": ""} | sixth
    )
    assert [each.media_type for each in bot.event.uploads] == ["image/png", "application/pdf"]
    await alice.submit(await bot.form_for(alice, LONG_FORM), due="")
    assert (bot.event.values["reviewers"], bot.event.values["due"]) == ("", "")


async def test_a_refused_form_shows_its_problems_inline_or_as_the_card(bot, alice):
    form = await bot.form_for(alice)
    bot.then(lambda interaction: interaction.refuse({"reason": "Too vague"}, note("Too vague")))
    outcome = await alice.submit(form)
    shown = [*outcome.inline_problems.values(), *(seen.headline for seen in outcome.private)]
    assert shown == ["Too vague"]


async def test_a_mention_is_answered_in_its_thread(bot, alice):
    async def answer(interaction):
        await bot.chat.post(interaction.place, note("Yes"), key="k")

    bot.then(answer)
    asked = await alice.mention("Is 1 < 2?")
    assert isinstance(bot.event, Mentioned)
    assert (bot.event.message.text, bot.event.message.author) == ("Is 1 < 2?", alice.id)
    assert [reply.headline for reply in asked.thread] == ["Yes"]


async def test_someone_who_mentions_the_bot_can_be_told_privately(bot, alice):
    bot.then(lambda interaction: interaction.tell(note("Not now")))
    await alice.mention("Ship?")
    assert [seen.headline for seen in alice.inbox()] == ["Not now"]


async def test_a_message_action_brings_the_message_and_its_files(bot, alice):
    async def answer(interaction):
        reply = await interaction.announce()
        await bot.chat.post(interaction.place, note("Read"), key="k", answering=reply)

    said = await alice.say("Our plan", file=("plan.md", b"# Plan"))
    assert bot.heard == []
    bot.then(answer)
    await alice.choose(said, "ask")
    assert (bot.event.name, bot.event.message.text) == ("ask", "Our plan")
    assert await bot.event.message.uploads[0].read() == b"# Plan"
    assert [reply.headline for reply in said.thread] == ["Read"]


async def test_a_thread_is_read_oldest_first_where_that_is_allowed(stage, bot, alice):
    first = await alice.say("One")
    await stage.seat("bob").say("Two", thread=first)
    await alice.mention("Three?", thread=first)
    place = bot.interaction.place
    await bot.chat.post(place, note("Four"), key="k")
    read = await bot.chat.read_thread(place)
    assert [said.by_us for said in read.messages] == [False, False, False, True]
    assert [said.text for said in read.messages[:2]] == ["One", "Two"]
    assert not (read.omitted or read.unreadable)
    stage.forbid("reading")
    assert (await bot.chat.read_thread(place)).unreadable


async def test_a_thread_tells_its_card_and_holds_alerts_forwards_and_files(stage, bot, alice):
    thread = await bot.chat.open_thread(await bot.post(alice), "Reasons")
    (seen,) = stage.messages()
    for alerter in ALERTERS:
        await alice.say("p99 > 2 s & rising", thread=seen, by=alerter)
    elsewhere = await stage.seat("bob", "random").say("We lose Acme", file=("mail.txt", b"Bye"))
    await alice.forward(elsewhere, thread=seen)
    card, *alerts, forward = (await bot.chat.read_thread(thread)).messages
    assert card.by_us and "Nobody is on call." in card.text
    assert card.actions == (Action.of("appeal", 7), Action.of("personas"))
    assert [(a.name, a.by_bot, a.by_us, a.actions) for a in alerts] == [
        (alerter, True, False, ()) for alerter in ALERTERS
    ]
    assert [alert.text.count("p99 > 2 s & rising") for alert in alerts] == [1] * len(ALERTERS)
    assert "We lose Acme" in forward.text and not forward.by_bot
    assert await forward.uploads[0].read() == b"Bye"


async def test_a_resumed_post_finds_the_card_of_a_process_that_died(stage, bot, alice):
    place = await bot.place_of(alice)
    posted = await bot.chat.post(place, CARD, key="k", resumed=True)
    await bot.start()
    assert (
        await bot.chat.post(place, replace(CARD, headline=line("VETO")), key="k", resumed=True)
        == posted
    )
    await bot.chat.post(place, CARD, key="another", resumed=True)
    assert [seen.headline for seen in stage.messages()] == ["VETO", "APPROVE 2:1"]


async def test_a_card_is_linked_to_and_one_person_is_notified(stage, bot, alice):
    bob, posted = stage.seat("bob"), await bot.post(alice)
    url = await bot.chat.link(posted)
    assert url == stage.messages()[0].url
    card = Card(
        line(Mention(bob.id), ", ", Person(alice.id), " asks about ", Link("No.7 <a>", url)),
        footer=line("See ", Link("the plan", url)),
    )
    await bot.chat.edit(await bot.chat.post(posted.place, card, key="k"), card)
    seen = stage.messages()[1]
    assert seen.headline == "@bob, @alice asks about No.7 <a>"
    assert seen.links == {"No.7 <a>": url, "the plan": url}
    assert (stage.notified(), stage.pings()) == ([bob.id], [])


async def test_someone_is_notified_by_direct_message_if_that_is_allowed(stage, bot):
    bob = stage.seat("bob")
    await bot.chat.notify(bob.id, CARD)
    (seen,) = bob.inbox()
    assert (seen.headline, seen.controls) == ("APPROVE 2:1", ["Appeal", "Personas"])
    stage.forbid("posts", "dm")
    with pytest.raises(Undeliverable):
        await bot.chat.notify(bob.id, CARD)


async def test_someone_is_told_later_with_or_without_their_handle(bot, alice):
    bot.then(lambda interaction: interaction.tell(note("Working")))
    await alice.command("method", task="Move house")
    reply = Reply.model_validate_json(bot.interaction.reply.model_dump_json())
    await bot.start()
    await bot.chat.tell(reply, note("Drafted"))
    await bot.chat.tell(reply.but(handle=""), note("Still here"))
    assert [seen.headline for seen in alice.inbox()] == ["Working", "Drafted", "Still here"]


async def test_lasting_failures_have_their_own_errors(stage, bot, alice):
    posted = await bot.post(alice)
    await stage.delete(stage.messages()[0])
    with pytest.raises(MessageGone):
        await bot.chat.edit(posted, CARD)
    stage.forbid("uploads")
    with pytest.raises(Undeliverable):
        await bot.chat.attach(posted.place, File("board.png", b"\x89PNG"), key="file")
    stage.forbid("posts")
    with pytest.raises(Undeliverable):
        await bot.chat.post(posted.place, CARD, key="card")


async def test_text_stays_text_and_notifies_nobody(stage, bot, alice):
    moment = Time(datetime(2026, 1, 2, 3, 4, tzinfo=UTC))
    card = Card(
        headline=line(UNRULY),
        body=(line("Asked by ", Person(alice.id), " ", moment), Small(line(UNRULY))),
        blocks=(Block(Colour.GREY, line(Strong("Title")), (line(f"> {UNRULY}\n# Big"),)),),
        footer=line(Code("a_b")),
    )
    await bot.chat.edit(await bot.post(alice, card), card)
    (seen,) = stage.messages()
    assert seen.headline == UNRULY
    assert f"> {UNRULY}\n# Big" in seen.blocks[0]
    assert "Asked by @alice" in seen.text and "a_b" in seen.text
    assert stage.pings() == []


async def test_an_oversized_card_is_shortened_and_keeps_its_short_parts(stage, bot, alice):
    flood = line("🙂<&*" * 5000)
    items = tuple(Button(f"Item {n} " + "x" * 200, Action.of("item", n)) for n in range(25))
    card = replace(
        CARD,
        body=(flood, Small(flood), Preformatted("`" * 9000)),
        blocks=tuple(replace(block, lines=(flood,)) for block in CARD.blocks),
        menus=(Menu("More", items),),
    )
    await bot.post(alice, card)
    (seen,) = stage.messages()
    assert seen.headline == "APPROVE 2:1"
    assert all("…" in block for block in seen.blocks)
    assert "VOTE 2:1" in seen.text
    assert len(seen.controls) == 26


async def test_the_chat_still_works_after_draining(stage, bot, alice):
    place = await bot.place_of(alice)
    await bot.adapter.drain()
    await bot.chat.post(place, note("Last words"), key="k")
    assert [seen.headline for seen in stage.messages()] == ["Last words"]
