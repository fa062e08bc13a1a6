"""What reaches a flow, and what does not."""

from dataclasses import replace

import pytest
from simcord.enums import InteractionType

from bot.chat.commands import Command, Option
from bot.chat.events import Mentioned
from core.locales import Language, Refusal
from core.service.caller import Role
from tests.bot.contract import CATALOGUE, WORDS


async def test_a_switch_that_is_off_is_absent(bot, alice):
    await alice.command("magi", question="Ship?", terminal=False)
    assert bot.event.options == {"question": "Ship?"}


async def test_a_command_brings_its_file_until_the_link_expires(stage, bot, alice):
    await alice.command("method", file=("plan.md", b"# Plan"))
    assert (bot.event.options, await bot.event.uploads[0].read()) == ({}, b"# Plan")
    stage.backend.cdn._blobs.clear()
    with pytest.raises(Refusal, match="file_unreadable"):
        await bot.event.uploads[0].read()


@pytest.mark.parametrize(
    ("locale", "language"), [("ja", Language.JA), ("zh-TW", Language.ZH), ("fr", None)]
)
async def test_the_language_is_the_clients(bot, alice, locale, language):
    alice.locale = locale
    await alice.command("magi history")
    assert bot.interaction.language is language


async def test_references_arrive_as_names(stage, bot, alice):
    text = f"Ask <@{stage.seat('bob').id}> in <#{alice.channel.id}>, not <@1> <:ship:12345>?"
    await alice.command("magi", question=text)
    await alice.mention(text)
    (_, command), (_, mention) = bot.heard
    readable = "Ask @bob in #general, not <@1> :ship:?"
    assert command.options["question"] == mention.message.text == readable


async def test_a_direct_message_needs_no_mention(stage, bot):
    await stage.seat("alice", "dm").say("Ship?")
    assert isinstance(bot.event, Mentioned)
    assert (bot.event.message.text, bot.interaction.place.thread) == ("Ship?", None)


async def test_a_bot_is_never_heard(stage, bot):
    other = stage.seat("other-bot")
    stage.backend.users[int(other.id)].bot = True
    await other.mention("Ship?")
    await bot.post(stage.seat("alice", "dm"))
    assert not any(isinstance(event, Mentioned) for _, event in bot.heard)


async def test_a_reply_to_a_card_is_not_a_question(stage, bot, alice):
    await bot.post(alice)
    await alice.say("I agree")
    event, payload = stage.last_events[alice.id]
    pinged = {"id": str(stage.backend.bot_user.id), "username": "MAGI", "discriminator": "0"}
    await stage.deliver(event, payload | {"mentions": [pinged | {"avatar": None}]})
    assert len(bot.heard) == 1


@pytest.mark.parametrize("role", Role)
async def test_a_mention_carries_its_writers_standing(stage, bot, role):
    await stage.seat("alice", role=role).mention("Ship?")
    assert await bot.interaction.role() is role


async def test_a_thread_that_is_not_in_the_cache_still_has_its_scope(stage, bot, alice):
    scope = (await bot.place_of(alice)).scope
    first = await alice.say("One")
    stage.thread_of(first)
    stage.clients[0].guilds[0]._clear_threads()
    await alice.mention("Ship?", thread=first)
    assert (bot.interaction.place.scope, bot.interaction.place.thread) == (scope, first.id)


async def test_repeated_options_and_files_arrive_in_order_whichever_are_given(stage):
    options = (Option("option", WORDS, repeats=3), Option("file", WORDS, "file", repeats=2))
    heard = []

    async def dispatch(_, event):
        heard.append((event.options, [(file.name, file.media_type) for file in event.uploads]))

    await stage.connect(
        replace(CATALOGUE, commands=(Command("magi", "", WORDS, options),)), dispatch
    )
    files = [("a.png", b"a"), ("b.txt", b"b")]
    await stage.seat("alice").command("magi", files, option3="Tea", option1="Coffee")
    assert heard == [({"option": "Coffee\nTea"}, [("a.png", "image/png"), ("b.txt", "text/plain")])]


@pytest.mark.parametrize("intent", [True, False])
async def test_mentioning_the_bots_role_never_gets_silence(stage, intent):
    heard = []

    async def dispatch(_, event):
        heard.append(event.message.text)

    await stage.connect(CATALOGUE, dispatch, read_threads=intent)
    alice = stage.seat("alice")
    for role in stage.backend.guilds[alice.channel.guild_id].roles.values():
        await alice.say(f"<@&{role.id}> Ship?")
    told = ["my role" in seen.text for seen in alice.inbox()]
    assert (heard, told) == ((["Ship?"], []) if intent else ([], [True]))


async def test_a_command_that_was_removed_says_so(bot, alice):
    data = {"id": "1", "name": "magi-old", "type": 1}
    (told,) = (await alice.interact(InteractionType.APPLICATION_COMMAND, data)).private
    assert "no longer exists" in told.text
    assert bot.heard == []
