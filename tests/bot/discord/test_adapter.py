"""Starting, stopping and checking the installation."""

import asyncio
from dataclasses import replace

import discord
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


@pytest.mark.parametrize(
    ("error", "fix"),
    [(discord.PrivilegedIntentsRequired(0), "Message Content Intent"), (OSError(), "port 443")],
)
async def test_a_refused_gateway_stops_the_start(stage, error, fix):
    stage.gateway_error = error
    with pytest.raises(SetupError, match=fix):
        await stage.connect(CATALOGUE, None)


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


async def test_connected_follows_the_gateway(stage, bot):
    (client,) = stage.clients
    await client.on_shard_disconnect(0)
    assert not bot.adapter.connected
    await client.on_shard_resumed(0)
    assert bot.adapter.connected
    await bot.adapter.close()
    assert not bot.adapter.connected


async def test_draining_finishes_what_is_in_hand_and_takes_no_more(stage, bot, alice):
    entered, release = asyncio.Event(), asyncio.Event()

    async def held(interaction):
        entered.set()
        await release.wait()
        await interaction.tell(note("Finished"))

    bot.then(held)
    command = asyncio.create_task(alice.command("magi history"))
    await entered.wait()
    asyncio.get_running_loop().call_soon(release.set)
    await bot.adapter.drain()
    assert [seen.headline for seen in alice.inbox()] == ["Finished"]

    await command
    await alice.command("magi history")
    await alice.mention("Ship?")
    assert len(bot.heard) == 1
