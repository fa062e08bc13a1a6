import hashlib

import pytest
from sqlalchemy import select

from bot.chat.cards import PAGE_SIZE, Action
from core.council.active_personas import PersonaVersion
from core.council.personas import built_in
from core.ledger import persona_versions, tables
from core.service.caller import Role
from tests.rig.team import Team

AUDITOR = "# Auditor\n\nYou trust *only* <ledgers> & receipts, @everyone."
POET = "# Poet\n\nYou judge by beauty."
QUESTION = "Should standup move to 10:15?"


async def personas(member):
    await member.command("magi persona")
    return member.told


async def editor(member, name="CASPER-3"):
    return (await member.click(await personas(member), f"Edit {name}")).form


async def edit(member, text, name="CASPER-3", **values):
    return await member.submit(await editor(member, name), text=text, **values)


async def page_of(member, name="CASPER-3"):
    page = await personas(member)
    await member.click(page, name)
    return page


async def casper_is_told(member, model):
    await member.magi(QUESTION)
    return model.requests("casper")[-1]["messages"][0]["content"]


def refusal(member, outcome):
    return outcome.inline_problems.get("text") or member.told.text


async def test_the_card_leads_to_each_text_with_its_source_hash_and_length(team):
    card = await team.alice.magi(QUESTION)
    await team.restart()
    await team.bob.click(card, "Personas")
    page = team.bob.told
    for name in ("melchior", "balthasar", "casper", "contract"):
        text = built_in(name).text
        assert text in page.text and f"{len(text)} characters" in page.text
        assert hashlib.sha256(text.encode()).hexdigest()[:12] in page.text
    assert page.text.count("Built-in · ") == 4 and "Only admins can edit" in page.text
    assert not any("Edit" in control for control in page.controls)
    assert "APPROVE" in card.headline and team.messages() == [card]


async def test_an_edit_reaches_the_next_vote_here_and_nowhere_else(team, model):
    form = await editor(team.admin)
    assert form.values == {"text": built_in("casper").text, "reach": "channel"}
    await team.restart()
    await team.admin.submit(form, text="# CASPER-3: Auditor\n\nReceipts, please.")
    await team.admin.repeat()
    [news] = team.messages()
    assert news.headline == "@ada edited CASPER-3 for this channel."
    assert "Receipts, please." in await casper_is_told(team.alice, model)
    assert "Auditor" in team.messages()[-1].blocks[2]
    await team.bob.click(news, "Personas")
    assert "This channel" in team.bob.told.text and "Edited by @ada" in team.bob.told.text

    for place in ({"channel": "random"}, {"workspace": "other"}):
        stranger = team.member("sam", **place, role=Role.ADMIN)
        assert "Receipts" not in await casper_is_told(stranger, model)
        await stranger.forge(Action.of("persona.versions", "casper"))
        await stranger.forge(Action.of("persona.version", "casper", "channel", 1))
        await stranger.forge(Action.of("persona.restore", "casper", "channel", 1))
        assert "no version 1" in stranger.told.text
        assert not any("Receipts" in seen.text for seen in stranger.inbox())


async def test_a_workspace_text_reaches_every_channel_without_its_own(team):
    poets = team.member("pat", "poetry", role=Role.ADMIN)
    await edit(poets, POET)
    await edit(team.admin, "# Draft")
    await edit(team.admin, AUDITOR, reach="workspace")
    assert "for the whole workspace" in team.messages()[-1].headline
    for member in (team.alice, team.member("rae", "random")):
        assert AUDITOR in (await personas(member)).text
    assert POET in (await personas(poets)).text
    assert "Auditor" not in (await personas(team.member("oz", workspace="other"))).text
    assert (await editor(team.admin)).values["reach"] == "workspace"


async def test_every_version_is_kept_and_can_be_restored_or_reset(team):
    eve = team.member("eve", role=Role.ADMIN)
    await edit(team.admin, AUDITOR)
    await edit(eve, POET)
    page = await page_of(eve)
    await team.restart()
    await eve.click(page, "Versions")
    assert page.text.index("@eve") < page.text.index("@ada")
    await eve.click(page, "Version 1 · This channel")
    assert AUDITOR in page.text
    await team.restart()
    await eve.click(page, "Restore")
    await eve.repeat()
    assert AUDITOR in page.text and "@eve restored" in team.messages()[-1].headline

    page = await page_of(eve)
    await eve.click(page, "Reset for this channel")
    assert built_in("casper").text in page.text and "@eve reset" in team.messages()[-1].headline
    assert len(team.messages()) == 4
    await eve.click(page, "CASPER-3")
    await eve.click(page, "Versions")
    assert "Version 4" in page.text and "Version 5" not in page.text
    await eve.click(page, "Back")
    await eve.click(page, "Back")
    assert "Personas in force here" in page.headline


async def test_versions_are_paged(team):
    await edit(team.admin, POET)
    async with team.ledger.write() as tx:
        first = await tx.record(PersonaVersion, select(tables.persona_versions.c.body))
        for number in range(2, PAGE_SIZE + 2):
            version = first.but(key=f"k{number}", number=number, text="長" * 3000)
            await persona_versions.add(tx, version)
    page = await page_of(team.bob)
    await team.bob.click(page, "Versions")
    assert page.text.count("@ada") == PAGE_SIZE and "Poet" not in page.text
    await team.bob.click(page, "Next")
    await team.bob.click(page, "Version 1 · This channel")
    assert POET in page.text and "Restore" not in page.controls


async def test_the_second_of_two_editors_is_told_and_keeps_their_text(team):
    eve = team.member("eve", role=Role.ADMIN)
    hers = await editor(eve)
    await edit(team.admin, AUDITOR)
    await eve.submit(hers, text=POET)
    warning = eve.told
    assert "Not saved" in warning.headline and AUDITOR in warning.text and "@ada" in warning.text
    assert any(POET in seen.text and not seen.controls for seen in eve.inbox())
    assert AUDITOR in (await personas(team.bob)).text
    await team.restart()
    again = (await eve.click(warning, "Reopen my text")).form
    assert again.values["text"] == POET
    await eve.submit(again)
    assert POET in (await personas(team.bob)).text


async def test_a_file_too_long_for_the_form_is_never_cut(team, tmp_path):
    text = "# Sage\n\n" + "🦉" * 1600 + "wisdom " * 400 + "The end."
    (tmp_path / "casper.md").write_text(text, "utf-8")
    (tmp_path / "melchior.md").write_text("")
    await team.restart(MAGI_PERSONAS_DIR=tmp_path)
    overview = await personas(team.admin)
    assert (
        "File · " in overview.text and "melchior.md in MAGI_PERSONAS_DIR is empty" in overview.text
    )
    assert await editor(team.admin) is None
    notice = team.admin.told
    assert "a form holds 3000" in notice.text
    await team.admin.click(notice, "Download")
    assert {"casper.md": f"{text}\n".encode()} in [seen.files for seen in team.admin.inbox()]
    await team.admin.fill(notice, "Write a new text", text=POET)
    assert POET in (await personas(team.admin)).text
    assert (tmp_path / "casper.md").read_text("utf-8") == text


async def test_only_admins_change_anything_and_outsiders_see_nothing(team):
    await edit(team.admin, AUDITOR)
    for action in (
        ("persona.edit", "casper"),
        ("persona.reset", "casper", "channel"),
        ("persona.restore", "casper", "channel", 1),
        ("persona.set", "workplace", "workspace"),
    ):
        assert (await team.bob.forge(Action.of(*action))).form is None
        assert "Only an admin" in team.bob.told.text
    await team.guest.command("magi persona")
    for action in (
        ("persona.show",),
        ("persona.back",),
        *((f"persona.{page}", "casper") for page in ("open", "file", "versions")),
        ("persona.version", "casper", "channel", 1),
    ):
        await team.guest.forge(Action.of(*action))
    assert [seen.text[:6] for seen in team.guest.inbox()] == ["Guests"] * 7
    assert len(team.messages()) == 1


async def test_the_right_to_edit_is_checked_again_on_submit(team):
    await team.restart(MAGI_ADMINS=team.bob.id)
    form = await editor(team.bob)
    await team.restart(MAGI_ADMINS="")
    assert "Only an admin" in refusal(team.bob, await team.bob.submit(form, text=POET))
    assert "Poet" not in (await personas(team.bob)).text and team.messages() == []


async def test_a_blank_text_is_refused_and_a_key_is_masked(team):
    assert "fill this in" in refusal(team.admin, await edit(team.admin, " \n "))
    await edit(team.admin, "Use sk-" + "a1B2c3D4" * 4)
    assert "rotate" in team.admin.told.text
    assert "Use [secret]" in (await personas(team.bob)).text


async def test_no_contract_takes_the_reply_format_away(team, model):
    await edit(team.admin, "Reply with one {word} of plain prose.", "Contract")
    instructions = await casper_is_told(team.alice, model)
    assert instructions.index("one {word}") < instructions.rindex("stance")
    assert "承認" in team.messages()[-1].headline


async def test_the_workplace_set_can_be_chosen(team):
    page = await personas(team.admin)
    await team.restart()
    await team.admin.click(page, "Workplace roles for this channel")
    assert "Risk steward" in page.text
    assert team.messages()[0].headline == "@ada chose Workplace roles for this channel."
    assert "People advocate" in (await team.alice.magi(QUESTION)).blocks[2]
    assert "Mother" in (await personas(team.member("rae", "random"))).text
    await team.admin.click(page, "Classic roles for the whole workspace")
    assert "Mother" in page.text


async def test_the_channel_is_told_even_if_the_bot_stops_first(team):
    form = await editor(team.admin)
    await team.bot.queue.drain(0)
    await team.admin.seat.submit(form, text=POET)
    assert team.messages() == []
    await team.restart()
    await team.settle()
    assert [seen.headline for seen in team.messages()] == ["@ada edited CASPER-3 for this channel."]


@pytest.fixture
def offering(monkeypatch):
    monkeypatch.setattr(Team, "offers_personas", True)


async def test_the_first_admin_is_offered_the_workplace_set_once(offering, team):
    await team.alice.magi(QUESTION)
    await team.admin.magi(QUESTION)
    [offer] = team.admin.inbox()
    await team.restart()
    await team.admin.magi(QUESTION)
    assert team.alice.inbox() == [] and len(team.admin.inbox()) == 1
    await team.admin.click(offer, "Use the workplace roles")
    assert "People advocate" in (await team.alice.magi(QUESTION)).blocks[2]
