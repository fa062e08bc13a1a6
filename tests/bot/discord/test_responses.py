"""One first response for every interaction, and private text that stays private."""

import asyncio

import discord
import pytest

from bot.chat.cards import Card
from bot.chat.hand_back import hand_back
from bot.chat.ports import Undeliverable
from bot.chat.text import Mention, Person, line
from tests.bot.contract import CARD, FORM, note
from tests.rig.discord.api import EXPIRED_AS_REPORTED, EXPIRED_AS_UNKNOWN

CALLBACK = "/interactions/*/callback"
EXPIRIES = pytest.mark.parametrize("expiry", [EXPIRED_AS_REPORTED, EXPIRED_AS_UNKNOWN])


def texts(messages):
    return [seen.headline for seen in messages]


@pytest.fixture
def slowly(stage, bot, monkeypatch):
    """Script a step that starts only after the adapter has had to respond by itself."""
    monkeypatch.setattr("bot.discord.interactions.PATIENCE", 0)

    def script(step):
        async def late(interaction):
            while not stage.backend.interactions[int(interaction.idempotency_key)].responded:  # noqa: ASYNC110
                await asyncio.sleep(0)
            await step(interaction)

        bot.then(late)

    return script


async def test_a_silent_flow_gets_one_response_and_leaves_nothing(stage, alice):
    await alice.command("magi history")
    assert len(stage.api.calls("POST", CALLBACK)) == 1
    assert stage.thinking() == alice.inbox() == stage.messages() == []


async def test_a_flow_that_breaks_is_still_answered(stage, bot, alice):
    async def broken(interaction):
        raise RuntimeError

    bot.then(broken)
    await alice.command("magi history")
    assert isinstance(stage.crashes.pop(), RuntimeError)
    assert len(stage.api.calls("POST", CALLBACK)) == 1
    assert stage.thinking() == []


@pytest.mark.parametrize("lost", [False, True])
async def test_a_refused_click_is_acknowledged_only_by_its_refusal(stage, bot, alice, lost):
    await bot.post(alice)
    before = len(stage.api.calls("POST", CALLBACK))
    if lost:
        stage.api.inject("POST", CALLBACK, 400, 0, times=1)
    bot.then(lambda interaction: hand_back(interaction, note("Try again"), []))
    await alice.click(stage.messages()[0], "Appeal")
    (response,) = stage.api.calls("POST", CALLBACK)[before:]
    assert response.json["data"]["content"].startswith("Try again")
    assert texts(alice.inbox()) == ["Try again"]


async def test_a_slow_answer_fills_the_private_placeholder(stage, alice, slowly):
    slowly(lambda interaction: interaction.tell(note("At last")))
    assert texts((await alice.command("magi history")).private) == ["At last"]
    assert stage.thinking() == stage.messages() == []


async def test_a_slow_click_still_redraws_its_message(stage, bot, alice, slowly):
    await bot.post(alice)
    slowly(lambda interaction: interaction.replace(note("Redrawn")))
    await alice.click(stage.messages()[0], "Appeal")
    assert texts(stage.messages()) == ["Redrawn"]


async def test_a_card_announced_too_late_is_public_all_the_same(stage, bot, alice, slowly):
    async def vote(interaction):
        reply = await interaction.announce()
        await bot.chat.post(interaction.place, CARD, key="k", answering=reply)

    slowly(vote)
    await alice.command("magi", question="Ship?")
    assert texts(stage.messages()) == ["APPROVE 2:1"]
    assert stage.thinking() == alice.inbox() == []


async def test_a_form_that_comes_too_late_says_so(alice, slowly):
    async def form(interaction):
        with pytest.raises(Undeliverable) as refusal:
            await interaction.open(FORM)
        await interaction.tell(note(refusal.value.reason.code))

    slowly(form)
    assert texts((await alice.command("magi")).private) == ["discord.cannot_open_form"]


async def test_a_refusal_after_announcing_stays_private(stage, bot, alice):
    async def refuse(interaction):
        await interaction.announce()
        await interaction.tell(note("Too many votes"))

    bot.then(refuse)
    assert texts((await alice.command("magi", question="Ship?")).private) == ["Too many votes"]
    assert stage.messages() == stage.thinking() == []


@pytest.mark.parametrize("text", ["Ship?", "Ship_it? " * 666])
async def test_a_flow_that_breaks_after_announcing_gives_the_text_back(stage, bot, alice, text):
    async def broken(interaction):
        await interaction.announce()
        raise RuntimeError

    bot.then(broken)
    (told,) = (await alice.command("magi", context=text)).private
    assert isinstance(stage.crashes.pop(), RuntimeError)
    assert text in told.text or told.files == {"your-text.txt": text.encode()}
    assert stage.messages() == stage.thinking() == []


async def test_a_flow_that_is_cancelled_after_announcing_leaves_nothing(stage, bot, alice):
    async def cut_short(interaction):
        await interaction.announce()
        raise asyncio.CancelledError

    bot.then(cut_short)
    with pytest.raises(asyncio.CancelledError):
        await alice.command("magi", question="Ship?")
    assert stage.thinking() == []


async def test_a_placeholder_whose_answer_was_lost_is_filled(
    stage, bot, alice, announce, monkeypatch
):
    defer = discord.InteractionResponse.defer

    async def unanswered(*args, **options):
        await defer(*args, **options)
        raise ConnectionResetError

    monkeypatch.setattr(discord.InteractionResponse, "defer", unanswered)
    reply = await announce(alice)
    await bot.chat.post(reply.place, CARD, key="k", answering=reply)
    assert (texts(stage.messages()), stage.thinking()) == (["APPROVE 2:1"], [])


@pytest.mark.parametrize("head_start", range(12))
async def test_a_card_survives_a_warning_that_races_it(stage, bot, alice, head_start):
    async def job(reply):
        for _ in range(head_start):
            await asyncio.sleep(0)
        posted = await bot.chat.post(reply.place, note("Pending"), key="k", answering=reply)
        await bot.chat.edit(posted, CARD, answering=reply)

    async def vote(interaction):
        reply = await interaction.announce()
        await asyncio.gather(interaction.tell(note("Rotate your key")), job(reply))

    bot.then(vote)
    await alice.command("magi", question="Ship?")
    assert texts(stage.messages()) == ["APPROVE 2:1"]
    assert texts(alice.inbox()) == ["Rotate your key"]
    assert stage.thinking() == []


async def test_a_handle_kept_from_before_announcing_tells_privately_too(stage, bot, alice):
    async def vote(interaction):
        early = interaction.reply
        await interaction.announce()
        await bot.chat.tell(early, note("Secret"))

    bot.then(vote)
    await alice.command("magi", question="Ship?")
    assert (texts(alice.inbox()), stage.messages()) == (["Secret"], [])


@pytest.mark.parametrize("may_post", [True, False])
async def test_a_private_draft_is_posted_and_its_author_told(stage, bot, alice, may_post):
    async def publish(interaction):
        reply = await interaction.announce()
        await bot.chat.post(interaction.place, note("Plan"), key="k", answering=reply)
        await interaction.replace(note("Posted"))

    bot.then(lambda interaction: interaction.tell(CARD))
    (draft,) = (await alice.command("method", task="Move")).private
    if not may_post:
        stage.forbid("posts")
    bot.then(publish)
    await alice.click(draft, "Appeal")
    assert texts(stage.messages()) == ["Plan"]
    assert texts(alice.inbox()) == (["Posted"] if may_post else ["APPROVE 2:1", "Posted"])


async def test_a_click_can_announce_a_new_card_and_redraw_the_old(stage, bot, alice):
    async def appeal(interaction):
        reply = await interaction.announce()
        await interaction.replace(note("Appealed"))
        await bot.chat.post(interaction.place, note("Appeal"), key="k", answering=reply)

    await bot.post(alice)
    bot.then(appeal)
    await alice.click(stage.messages()[0], "Appeal")
    assert texts(stage.messages()) == ["Appealed", "Appeal"]


async def test_picking_from_a_menu_leaves_the_card_as_it_is(stage, bot, alice):
    await bot.post(alice)
    (card,) = stage.messages()
    before = card.text, card.controls
    bot.then(lambda interaction: interaction.tell(note("Personas")))
    assert texts((await alice.click(card, "Personas")).private) == ["Personas"]
    assert (card.text, card.controls) == before


async def test_a_lost_response_does_not_lose_the_card(stage, bot, alice, announce, caplog):
    stage.inject_error("POST", CALLBACK, status=404, code=10062)
    reply = await announce(alice)
    await bot.chat.post(reply.place, CARD, key="k", answering=reply)
    assert texts(stage.messages()) == ["APPROVE 2:1"]
    assert "10062" in caplog.text and reply.handle not in caplog.text


@EXPIRIES
async def test_an_expired_placeholder_gives_way_to_one_card(stage, bot, alice, announce, expiry):
    reply = await announce(alice)
    stage.expire_tokens(expiry)
    first, again = [await bot.chat.post(reply.place, CARD, key="k", answering=reply) for _ in "12"]
    assert first == again
    assert (texts(stage.messages()), stage.thinking()) == (["APPROVE 2:1"], [])


@EXPIRIES
async def test_a_card_posted_before_an_outage_is_kept(stage, bot, alice, announce, expiry):
    reply = await announce(alice)
    posted = await bot.chat.post(reply.place, note("Pending"), key="k", answering=reply)
    stage.expire_tokens(expiry)
    assert await bot.chat.post(reply.place, note("Again"), key="k", answering=reply) == posted
    await bot.chat.edit(posted, CARD, answering=reply)
    assert texts(stage.messages()) == ["APPROVE 2:1"]


@EXPIRIES
async def test_after_expiry_telling_goes_by_direct_message(stage, bot, alice, announce, expiry):
    reply = await announce(alice)
    stage.expire_tokens(expiry)
    await bot.chat.tell(reply, note("Drafted"))
    assert texts(stage.messages("dm")) == ["Drafted"]

    stage.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    with pytest.raises(Undeliverable, match="dms_closed"):
        await bot.chat.tell(reply, note("Drafted"))


async def test_an_announced_card_that_mentions_someone_notifies_them(stage, bot, alice, announce):
    reply, bob = await announce(alice), stage.seat("bob")
    card = Card(line(Mention(bob.id), " is asked by ", Person(alice.id)))
    await bot.chat.post(reply.place, card, key="k", answering=reply)
    assert (texts(stage.messages()), stage.thinking()) == (["@bob is asked by @alice"], [])
    assert stage.notified() == [bob.id]


@pytest.mark.parametrize("threads", [True, False])
async def test_a_card_is_found_again_long_after_its_nonce(stage, bot, alice, threads):
    if not threads:
        stage.forbid("threads")
    await alice.mention("Ship?")
    place = bot.interaction.place
    posted = await bot.chat.post(place, note("Pending"), key="k")
    other = await bot.chat.post(place, note("Pending"), key="other", resumed=True)
    for _ in "12":
        stage.api.nonces.clear()
        assert await bot.chat.post(place, CARD, key="k", resumed=True) == posted != other


async def test_nothing_is_kept_in_memory_for_buttons_or_forms(stage, bot, alice):
    await bot.post(alice)
    await bot.form_for(alice)
    store = stage.clients[0]._connection._view_store
    assert not store._views and not store._modals
