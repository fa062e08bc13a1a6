"""Starting, stopping and checking the installation."""

import asyncio
from dataclasses import replace

import pytest

from bot.discord.manifest import command_list
from bot.discord.settings import DiscordSettings
from core.findings import SetupError
from core.locales import Language
from tests.bot.contract import CATALOGUE, note


async def failures(adapter):
    return {f.subject: f"{f.detail} {f.fix}" for f in await adapter.diagnose([]) if not f.ok}


def test_settings_come_from_the_environment_and_hide_the_token(monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    assert not DiscordSettings(_env_file=None).configured
    monkeypatch.setenv("DISCORD_TOKEN", "hush")
    settings = DiscordSettings(_env_file=None)
    assert settings.configured and "hush" not in repr(settings)


async def test_starting_registers_exactly_the_command_list(stage, bot):
    (sync,) = stage.api.calls("PUT", "/applications/*/commands")
    assert sync.json == command_list(CATALOGUE, Language.EN)


async def test_a_bad_token_names_its_setting(stage):
    adapter = stage.build(CATALOGUE, None, token="wrong")
    assert "DISCORD_TOKEN" in (await failures(adapter))["Discord login"]
    with pytest.raises(SetupError, match="DISCORD_TOKEN"):
        await adapter.start()
    assert not adapter.connected


@pytest.mark.parametrize(
    ("application", "fix"),
    [
        ({"flags": 0}, "Message Content Intent"),
        ({"interactions_endpoint_url": "https://bot.example"}, "clear that field"),
    ],
)
async def test_a_wrong_portal_setting_stops_the_start(stage, application, fix):
    stage.api.application |= application
    adapter = stage.build(CATALOGUE, None)
    assert any(fix in failure for failure in (await failures(adapter)).values())
    with pytest.raises(SetupError, match=fix):
        await adapter.start()


async def test_a_crash_loop_stops_before_discord_resets_the_token(stage):
    stage.api.logins_left = 5
    with pytest.raises(SetupError, match="logins"):
        await stage.connect(CATALOGUE, None)
    assert stage.clients == []


async def test_the_doctor_compares_commands_and_changes_nothing(stage):
    found = await failures(stage.build(CATALOGUE, None))
    assert "magi-history" in found["Discord commands"]
    assert "oauth2/authorize" in found["Discord servers"]
    assert {call.method for call in stage.backend.http_requests} == {"GET"}

    stage.seat("alice")
    assert await failures(await stage.connect(CATALOGUE, None)) == {}
    first, *others = CATALOGUE.commands
    changed = replace(CATALOGUE, commands=(replace(first, options=()), *others))
    assert "date: magi." in (await failures(stage.build(changed, None)))["Discord commands"]


async def test_draining_finishes_what_is_in_hand_and_takes_no_more(stage, bot, alice):
    entered, release = asyncio.Event(), asyncio.Event()

    async def held(interaction):
        entered.set()
        await release.wait()
        await interaction.tell(note("Finished"))

    form = await bot.form_for(alice)
    bot.then(held)
    command = asyncio.create_task(alice.command("magi history"))
    await entered.wait()
    asyncio.get_running_loop().call_soon(release.set)
    await bot.adapter.drain()
    assert [seen.headline for seen in alice.inbox()] == ["Finished"]

    await command
    await alice.command("magi", question="Ship?", tier="critical")
    await alice.submit(form, reason="Tests pass\nghp_" + "aB3dE5gH7" * 4)
    await alice.mention("Ship?")
    assert len(bot.heard) == 2
    _, *turned_away = alice.inbox()
    assert all("restarting" in seen.headline for seen in turned_away)
    assert [seen.text.splitlines()[1:2] for seen in turned_away] == [["Ship?"], ["Tests pass"], []]
    assert "aB3dE5gH7" not in turned_away[1].text
