"""What is read of a thread, and what is said to be missing."""

import discord
import pytest
from simcord.enums import ChannelType

from bot.chat.cards import Card
from bot.chat.ports import Place
from bot.chat.text import Person, line
from tests.bot.contract import CARD, CATALOGUE

EMBED = {
    "type": "rich",
    "title": "Disk full",
    "description": "Since <t:1767323040:R>",
    "fields": [{"name": "Host", "value": "db-1"}],
    "footer": {"text": "Grafana"},
}
PREVIEW = {"type": "article", "title": "A page that somebody linked"}
CONTAINER = {"type": 17, "components": [{"type": 10, "content": "Disk full"}]}


@pytest.fixture
def read(bot, alice):
    async def read_under(id, chat=None):
        place = Place(scope=(await bot.place_of(alice)).scope, thread=str(id))
        return await (chat or bot.chat).read_thread(place)

    return read_under


def texts(thread):
    return [said.text for said in thread.messages]


def reference(seen, type):
    return {"type": type, "channel_id": str(seen.stored.channel_id), "message_id": seen.id}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (
            {"embeds": [EMBED, PREVIEW]},
            "Disk full\nSince 2026-01-02 03:04 UTC\nHost: db-1\nGrafana",
        ),
        (
            {"components": [CONTAINER], "flags": discord.MessageFlags.components_v2.flag},
            "Disk full",
        ),
    ],
)
async def test_an_alert_has_its_words_forwarded_or_not(stage, alice, read, parts, words):
    alert = stage.write(stage.backend.make_user("monitor", bot=True).id, **parts)
    forward = stage.write(alice.id, reference=reference(alert, 1))
    assert texts(await read(alert.id)) == texts(await read(forward.id)) == [words]


async def test_a_reply_brings_the_message_that_it_answers(stage, alice, read):
    alert = stage.write(stage.seat("bob").id, "Disk full")
    reply = stage.write(alice.id, "Restart it?", reference=reference(alert, 0))
    assert texts(await read(reply.id)) == ["Disk full", "Restart it?"]


@pytest.mark.parametrize("length", [100, 102, 130])
@pytest.mark.parametrize("has_starter", [True, False])
async def test_a_long_thread_keeps_its_first_message(stage, alice, read, has_starter, length):
    if has_starter:
        thread = stage.thread_of(stage.write(alice.id, "0"))
    else:
        thread = stage.channel("side", kind=ChannelType.PUBLIC_THREAD, parent="general")
    for number in range(has_starter, length):
        stage.write(alice.id, str(number), thread)
    found = await read(thread.id)
    assert texts(found) == ["0", *map(str, range(max(length - 100, 1), length))]
    assert (found.omitted, found.unreadable) == (length > 101, False)


@pytest.mark.parametrize("granted", [True, False])
async def test_without_the_intent_a_thread_is_unread_and_not_empty(stage, alice, read, granted):
    stage.api.application["flags"] *= granted
    replica = stage.build(CATALOGUE, None, read_threads=False, gateway=False)
    await replica.start()
    first = await alice.say("One")
    assert not (await read(first.id, replica.chat)).unreadable  # there is no thread yet
    await alice.mention("Two?", thread=first)
    found = await read(first.id, replica.chat)
    assert found.unreadable and "One" not in texts(found)


async def test_an_intent_that_is_taken_away_is_noticed(stage, bot, alice, read):
    posted = await bot.post(alice, CARD)
    await alice.say("One", thread=stage.messages()[0])
    stage.api.application["flags"] = 0
    found = await read(posted.id)
    assert found.unreadable and [said.by_us for said in found.messages] == [True]


async def test_names_that_discord_does_not_send_are_looked_up(stage, bot, alice, read):
    bob, guild = stage.seat("bob"), stage.backend.guilds[alice.channel.guild_id]
    role = stage.backend.create_role(guild.id, "oncall")
    abroad = stage.channel("secret", "other")
    posted = await bot.post(alice, Card(line("By ", Person(bob.id), " *now*")))
    codes = f"<@{bob.id}> of <@&{role.id}> in <#{alice.channel.id}>, <#{abroad.id}>"
    stage.write(alice.id, "", stage.thread_of(stage.messages()[0]), embeds=[{"title": codes}])
    replica = stage.build(CATALOGUE, None, gateway=False)
    await replica.start()
    assert texts(await read(posted.id, replica.chat)) == [
        "By @bob *now*",
        f"@bob of @oncall in #general, <#{abroad.id}>",
    ]
