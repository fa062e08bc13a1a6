"""Every kind of place works, or says why it does not."""

import discord
import pytest
from simcord.enums import ChannelType

from bot.chat.cards import File
from bot.chat.ports import MessageGone, Undeliverable
from core.jobs.errors import Busy
from core.locales import Language
from core.service.caller import Role
from tests.bot.contract import CARD, CATALOGUE, note
from tests.rig.discord.seen import visible_in


def texts(messages):
    return [seen.headline for seen in messages]


def answering_in_place(bot):
    bot.then(lambda interaction: bot.chat.post(interaction.place, note("Yes"), key="k"))


@pytest.fixture
def thread(stage):
    return stage.channel("side", kind=ChannelType.PUBLIC_THREAD, parent="general")


async def test_a_public_thread_belongs_to_its_channel_and_a_private_one_not(
    stage, bot, alice, thread
):
    stage.channel("secret", kind=ChannelType.PRIVATE_THREAD, parent="general")
    general = (await bot.place_of(alice)).scope
    assert (await bot.place_of(stage.seat("alice", "side"))).scope == general
    secret = (await bot.place_of(stage.seat("alice", "secret"))).scope
    assert (secret.workspace, secret.channel != general.channel) == (general.workspace, True)


async def test_each_direct_message_is_a_workspace_run_by_its_person(stage, bot):
    hers = await bot.place_of(stage.seat("alice", "dm"))
    his = await bot.place_of(stage.seat("bob", "dm"))
    assert hers.scope.workspace != his.scope.workspace
    assert await bot.interaction.role() is Role.ADMIN


@pytest.mark.parametrize("where", ["side", "secret", "post", "voice", "dm", "no-threads"])
async def test_replies_stay_in_place_where_no_thread_can_be_made(stage, bot, thread, where):
    stage.channel("secret", kind=ChannelType.PRIVATE_THREAD, parent="general")
    stage.channel("forum", kind=ChannelType.FORUM)
    stage.channel("post", kind=ChannelType.PUBLIC_THREAD, parent="forum")
    stage.channel("voice", kind=ChannelType.VOICE)
    stage.forbid("threads", "no-threads")
    alice = stage.seat("alice", where)
    posted = await bot.post(alice)
    await bot.chat.post(await bot.chat.open_thread(posted, "Reasons"), note("Why"), key="why")
    answering_in_place(bot)
    await alice.mention("Sure?")
    assert texts(stage.messages(where)) == ["APPROVE 2:1", "Why", "Yes"]


async def test_a_card_for_a_whole_forum_starts_one_post(stage, bot):
    forum = stage.channel("forum", kind=ChannelType.FORUM)
    stage.channel("post", kind=ChannelType.PUBLIC_THREAD, parent="forum")
    place = (await bot.place_of(stage.seat("alice", "post"))).but(thread=None)
    posted = await bot.chat.post(place, note("Persona changed"), key="k")
    assert await bot.chat.post(place, CARD, key="k", resumed=True) == posted
    post = stage.backend.channels[int(posted.place.thread)]
    assert (post.name, post.parent_id) == ("Persona changed", forum.id)
    assert texts(visible_in(stage.backend, post.id)) == ["APPROVE 2:1"]

    stage.api.tags_required.add(forum.id)
    with pytest.raises(Undeliverable, match="tag_required"):
        await bot.chat.post(place, CARD, key="another")


async def test_a_voice_channels_chat_needs_connect(stage, bot):
    async def publish(interaction):
        reply = await interaction.announce()
        await bot.chat.post(interaction.place, note("Plan"), key="k", answering=reply)

    stage.channel("voice", kind=ChannelType.VOICE)
    stage.forbid("connecting", "voice")
    alice = stage.seat("alice", "voice")
    with pytest.raises(Undeliverable) as refusal:
        await bot.post(alice)
    assert "Connect" in refusal.value.reason.say(Language.EN)
    bot.then(publish)
    await alice.forge(CARD.buttons[0].action)
    assert texts(stage.messages("voice")) == ["Plan"]


async def test_a_thread_title_is_one_short_line(stage, bot, alice):
    thread = await bot.chat.open_thread(await bot.post(alice), "A\nlong " + "🙂" * 200)
    assert stage.backend.channels[int(thread.thread)].name == "A long " + "🙂" * 46 + "…"


async def test_no_thread_is_started_until_there_is_something_to_post(stage, bot, alice):
    asked = await alice.mention("Ship?")
    assert int(asked.id) not in stage.backend.channels
    read = await bot.chat.read_thread(bot.interaction.place)
    assert [said.id for said in read.messages] == [asked.id]


async def test_a_deleted_message_takes_no_thread(stage, bot, alice):
    await stage.delete(await alice.mention("Ship?"))
    with pytest.raises(MessageGone):
        await bot.chat.post(bot.interaction.place, CARD, key="k")


async def test_a_command_is_answered_where_the_bot_has_no_access(stage, bot, alice, announce):
    stage.forbid("viewing")
    reply = await announce(alice)
    posted = await bot.chat.post(reply.place, note("Pending"), key="k", answering=reply)
    await bot.chat.edit(posted, CARD, answering=reply)
    assert texts(stage.messages()) == ["APPROVE 2:1"]

    with pytest.raises(Undeliverable, match="no_access"):
        await bot.chat.post(await bot.chat.open_thread(posted, "Reasons"), CARD, key="why")
    stage.expire_tokens()
    with pytest.raises(Undeliverable, match="no_access"):
        await bot.chat.edit(posted, CARD, answering=reply)


async def test_an_archived_thread_is_reopened_but_a_locked_one_explains(stage, bot, thread):
    posted = await bot.post(stage.seat("alice", "side"))
    thread.thread_metadata.archived = True
    await bot.chat.edit(posted, note("Final"))
    assert texts(stage.messages("side")) == ["Final"]

    thread.thread_metadata.archived = thread.thread_metadata.locked = True
    with pytest.raises(Undeliverable, match="thread_closed"):
        await bot.chat.edit(posted, CARD)
    with pytest.raises(Undeliverable, match="thread_closed"):
        await bot.chat.post(posted.place, CARD, key="more")


async def test_a_deleted_channel_is_a_lasting_failure(stage, bot, alice):
    posted = await bot.post(alice)
    stage.backend.delete_channel(alice.channel.id)
    with pytest.raises(MessageGone):
        await bot.chat.edit(posted, CARD)
    with pytest.raises(Undeliverable, match="channel_gone"):
        await bot.chat.post(posted.place, CARD, key="more")


@pytest.mark.parametrize(
    ("status", "code", "words"),
    [
        (400, 200000, "AutoMod"),
        (403, 50013, "Attach Files"),
        (413, 40005, "larger"),
        (403, 40333, "40333"),
    ],
)
async def test_a_refusal_names_its_cause_and_is_not_retried(stage, bot, alice, status, code, words):
    place = await bot.place_of(alice)
    stage.inject_error("POST", "/channels/*/messages", status=status, code=code)
    with pytest.raises(Undeliverable) as refusal:
        await bot.chat.attach(place, File("plan.md", b"# Plan"), key="k")
    assert words in refusal.value.reason.say(Language.EN)
    assert len(stage.api.calls("POST", "/channels/*/messages")) == 1


@pytest.mark.parametrize(
    ("status", "code"), [(429, 0), (503, 0), (401, 0), (400, 40003), (400, 40004), (403, 40006)]
)
async def test_a_passing_failure_is_left_to_the_job(stage, bot, alice, announce, status, code):
    reply = await announce(alice)
    stage.inject_error("PATCH", "/webhooks/*", status=status, code=code)
    with pytest.raises(discord.HTTPException if status == 503 else Busy):
        await bot.chat.post(reply.place, CARD, key="k", answering=reply)
    await bot.chat.post(reply.place, CARD, key="k", answering=reply)
    assert (texts(stage.messages()), stage.thinking()) == (["APPROVE 2:1"], [])


async def test_a_replica_without_the_gateway_does_a_whole_job(stage, bot, alice, announce):
    reply = await announce(alice)
    replica = stage.build(CATALOGUE, dispatch=None, gateway=False)
    await replica.start()
    posted = await replica.chat.post(reply.place, note("Pending"), key="k", answering=reply)
    await replica.chat.edit(posted, CARD, answering=reply)
    thread = await replica.chat.open_thread(posted, "Reasons")
    await replica.chat.post(thread, note("Why"), key="why")
    await replica.chat.tell(reply, note("Done"))

    assert replica.connected and len(stage.clients) == 1
    assert len(stage.api.calls("PUT", "/applications/*/commands")) == 1
    assert texts(stage.messages()[0].thread) == ["Why"]
    assert len((await replica.chat.read_thread(thread)).messages) == 2
    assert texts(alice.inbox()) == ["Done"]
