import asyncio

import pytest

from bot.chat.cards import Card, File
from bot.chat.ports import MessageGone, Undeliverable
from bot.chat.text import Person, line
from bot.slack.api import OutcomeUnknown
from bot.slack.pacing import BURST, Pacer
from bot.slack.recent import Recent
from tests.bot.contract import CARD, ScriptedBot, note
from tests.rig.slack.stage import SlackStage

DOUBTS = [{"drop": True}, {"status": 503}, {"error": "internal_error"}]


async def test_the_bot_joins_a_public_channel_to_post(stage, slack, bot):
    channel = slack.world.channel("new", joined=False)
    await bot.post(stage.seat("alice", "new"))
    assert channel.joined
    assert len(stage.messages("new")) == 1


@pytest.mark.parametrize(
    ("kind", "code"),
    [("private", "invite_me"), ("group", "invite_me"), ("others", "between_people")],
)
async def test_a_place_closed_to_the_bot_is_explained_there(stage, slack, bot, kind, code):
    slack.world.channel("closed", kind=kind, joined=False)
    alice = stage.seat("alice", "closed")
    with pytest.raises(Undeliverable, match=code):
        await bot.post(alice)
    await bot.chat.tell(bot.interaction.reply, CARD)
    (told,) = alice.inbox()
    assert (told.channel, len(told.colours)) == (alice.channel, 3)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("is_archived", "archived"),
        ("restricted_action", "settings"),
        ("restricted_action_read_only_channel", "read-only"),
        ("restricted_action_thread_only_channel", "only allows replies"),
        ("restricted_action_non_threadable_channel", "not allowed"),
        ("restricted_action_thread_locked", "locked"),
        ("missing_scope", "magi doctor"),
    ],
)
async def test_a_restricted_channel_is_explained_and_not_retried(slack, bot, alice, error, words):
    alice.channel.refusals["posts"] = error
    with pytest.raises(Undeliverable) as refusal:
        await bot.post(alice)
    assert words in refusal.value.reason.say("en")
    assert len(slack.calls["chat.postMessage"]) == 1


async def test_rate_limits_are_waited_out(stage, slack, bot, alice):
    slack.fail("chat.postMessage", status=429, times=3)
    slack.fail("chat.update", status=429, times=3)
    await bot.chat.edit(await bot.post(alice), note("Final"))
    assert [seen.text for seen in stage.messages()] == ["Final"]


@pytest.mark.parametrize("taken", [True, False])
@pytest.mark.parametrize("fault", DOUBTS)
async def test_a_post_in_doubt_appears_exactly_once(stage, slack, bot, alice, fault, taken):
    slack.fail("chat.postMessage", taken=taken, **fault)
    posted = await bot.post(alice)
    thread = await bot.chat.open_thread(posted, "Reasons")
    slack.fail("chat.postMessage", taken=taken, **fault)
    await bot.chat.post(thread, note("Because"), key="reply")
    slack.fail("files.completeUploadExternal", taken=taken, **fault)
    await bot.chat.attach(thread, File("plan.md", b"# Plan"), key="file")
    (seen,) = stage.messages()
    assert (seen.ts, len(seen.thread)) == (posted.id, 2)


@pytest.mark.parametrize(
    "step", ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"]
)
async def test_a_file_in_doubt_is_not_taken_for_its_namesake(stage, slack, bot, alice, step):
    thread = await bot.chat.open_thread(await bot.post(alice), "Plan")
    await bot.chat.attach(thread, File("plan.md", b"By May 1"), key="file-1")
    slack.fail(step, status=503)
    await bot.chat.attach(thread, File("plan.md", b"By May 2"), key="file-2")
    shared = [each.files for each in stage.messages()[0].thread]
    assert shared == [{"plan.md": b"By May 1"}, {"plan.md": b"By May 2"}]


async def test_the_doubt_outlasts_an_outage(stage, slack, bot, alice):
    place = await bot.place_of(alice)
    slack.fail("chat.postMessage", taken=True, drop=True)
    slack.fail("conversations.history", status=503, times=2)
    with pytest.raises(OutcomeUnknown):
        await bot.chat.post(place, CARD, key="card")
    posted = await bot.chat.post(place, CARD, key="card")
    assert [seen.ts for seen in stage.messages()] == [posted.id]


async def test_a_post_abandoned_in_flight_is_found_again(stage, slack, bot, alice):
    place = await bot.place_of(alice)
    held = slack.fail("chat.postMessage", taken=True, hold=True)
    posting = asyncio.create_task(bot.chat.post(place, CARD, key="card"))
    await held.reached.wait()
    posting.cancel()
    posted = await bot.chat.post(place, CARD, key="card")
    assert [seen.ts for seen in stage.messages()] == [posted.id]


async def test_a_card_and_its_replies_fit_within_slacks_burst():
    async with SlackStage(rate_limits=True) as stage:
        bot = await ScriptedBot(stage).start()
        thread = await bot.chat.open_thread(await bot.post(stage.seat("alice")), "Reasons")
        await asyncio.gather(*(bot.chat.post(thread, note(key), key=key) for key in "abc"))
        assert len(stage.messages()[0].thread) == 3


async def test_where_history_is_closed_a_post_in_doubt_is_sent_again(stage, slack, bot, alice):
    slack.methods.scopes.remove("channels:history")
    slack.fail("chat.postMessage", drop=True)
    await bot.post(alice)
    assert len(stage.messages()) == 1


async def test_a_reply_to_a_deleted_card_is_gone(stage, bot, alice):
    thread = await bot.chat.open_thread(await bot.post(alice), "Reasons")
    await stage.delete(stage.messages()[0])
    with pytest.raises(MessageGone):
        await bot.chat.post(thread, note("Because"), key="reply")


@pytest.mark.parametrize("refusal", ["connect", "blocked_file_type", "a_new_code", "file host"])
async def test_a_refused_upload_falls_back_to_text(stage, slack, bot, alice, refusal):
    if refusal == "connect":
        alice.channel.connect = True
    elif refusal == "file host":
        slack.fail("upload", status=403, times=9)
    else:
        alice.channel.refusals["uploads"] = refusal
    thread = await bot.chat.open_thread(await bot.post(alice), "Reasons")
    text = "\n".join(f"- Task {number} <!here> 🙂" for number in range(250))
    for _ in range(2):
        await bot.chat.attach(thread, File("plan.md", text.encode()), key="plan")
    for content in (b"\x89PNG", b"x" * 99_000):
        with pytest.raises(Undeliverable, match="no_uploads"):
            await bot.chat.attach(thread, File("other", content), key="other")
    headlines, parts = zip(
        *(s.text.split("\n", 1) for s in stage.messages()[0].thread), strict=True
    )
    assert (headlines, "\n".join(parts)) == (("plan.md 1/2", "plan.md 2/2"), text)
    assert stage.pings() == []


async def test_an_ordinary_post_reads_no_history(slack, bot, alice):
    await bot.post(alice)
    assert slack.calls["conversations.history"] == []


async def test_a_long_thread_gives_its_first_and_latest_messages(bot, alice, monkeypatch):
    monkeypatch.setattr("bot.slack.history._PAGE", 60)
    first = await alice.say("Start")
    for number in range(250):
        await alice.say(str(number), thread=first)
    await alice.choose(first, "ask")
    read = await bot.chat.read_thread(bot.interaction.place)
    assert [said.text for said in read.messages] == ["Start", *map(str, range(150, 250))]
    assert read.omitted and not read.unreadable


async def test_after_half_an_hour_someone_is_told_by_direct_message(slack, bot, alice):
    await alice.command("method", task="Move house")
    slack.advance(1801)
    await bot.chat.tell(bot.interaction.reply, note("Drafted"))
    assert [seen.channel.kind for seen in alice.inbox()] == ["im"]


async def test_a_card_does_not_wait_for_a_rate_limited_name(stage, slack, bot, alice):
    slack.fail("users.info", status=429, retry_after=60)
    await bot.post(alice, Card(line(Person(alice.id))))
    assert stage.messages()[0].headline == "@alice.handle"


def test_each_channel_has_a_burst_and_then_a_pace(monkeypatch):
    monkeypatch.setattr("bot.slack.pacing.monotonic", lambda: 100)
    pacer = Pacer(per_second=1)
    assert [pacer.book("C1") for _ in range(BURST + 2)] == [0] * BURST + [1, 2]
    assert pacer.book("C2") == 0


def test_only_recent_keys_are_remembered():
    recent = Recent()
    for number in range(Recent.capacity + 1):
        recent[str(number)] = number
    assert (len(recent), "0" in recent) == (Recent.capacity, False)
