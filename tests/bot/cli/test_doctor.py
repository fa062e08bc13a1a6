import pytest

from bot.server.checkup import examine
from tests.rig.discord.stage import TOKEN, DiscordStage
from tests.rig.model import API_KEY, UNITS, error
from tests.rig.slack.server import BOT_TOKEN
from tests.rig.slack.stage import SlackStage
from tests.rig.terminal import run_magi


@pytest.fixture
def configure(monkeypatch, migrated_home):
    def configure(**env):
        for name, value in env.items():
            monkeypatch.setenv(name, str(value))

    configure(MAGI_MODEL="stub", MAGI_ABILITIES="false")
    return configure


@pytest.fixture
async def slack(configure):
    async with SlackStage() as stage:
        configure(**stage.slack.env())
        yield stage.slack


async def failures():
    return {each.subject: f"{each.detail} {each.fix}" async for each in examine() if not each.ok}


async def test_a_sound_installation_passes_and_nothing_is_posted(configure, slack, model):
    configure(**model.env, MAGI_ABILITIES="true")
    result = await run_magi("doctor")
    assert result.exit_code == 0, result.output
    for subject in ("Ledger", "CASPER-3 model", "Scripts in", "Slack scopes", "Slack cards"):
        assert f"ok    {subject}" in result.stdout
    assert len(slack.calls["blocks.validate"]) == 10 and not slack.calls["chat.postMessage"]
    assert API_KEY not in result.output and BOT_TOKEN not in result.output


async def test_every_failure_is_listed_with_its_fix(configure, slack, model, tmp_path):
    model.answers(probe=error(401, "Incorrect API key provided"))
    slack.methods.scopes.remove("chat:write")
    (tmp_path / "casper.md").touch()
    (tmp_path / "ledger.sqlite").write_text("Not a database. " * 20)
    configure(**model.env, MAGI_PERSONAS_DIR=tmp_path, MAGI_HOME=tmp_path)
    result = await run_magi("doctor")
    assert result.exit_code == 1 and "6 of the checks failed" in result.stderr
    assert result.stdout.count("FAIL") == result.stdout.count("Fix: ") == 6
    for cause in ("MAGI_HOME", "casper.md", "MAGI_API_KEY", "chat:write"):
        assert cause in result.stdout


async def test_wrong_settings_are_named_without_their_values(configure):
    configure(MAGI_PORT="hunter2", MAGI_CLERK="perhaps")
    found = (await failures())["Settings"]
    assert "MAGI_PORT" in found and "MAGI_CLERK" in found and "hunter2" not in found


async def test_a_hosted_model_without_a_key_is_a_failure_and_no_crash(configure):
    configure(MAGI_CASPER_MODEL="some-model")
    assert "MAGI_API_KEY" in (await failures())["CASPER-3 model"]


async def test_the_embedded_model_is_not_fetched(configure, monkeypatch):
    monkeypatch.delenv("MAGI_MODEL")
    monkeypatch.setattr("core.llm.link.start_embedded", lambda *_: pytest.fail("it was loaded"))
    assert await failures() == {}


async def test_discord_is_checked_too(configure):
    async with DiscordStage():
        configure(DISCORD_TOKEN="wrong")
        assert "Reset Token" in (await failures())["Discord login"]
        configure(DISCORD_TOKEN=TOKEN)
        assert "magi serve" in (await failures())["Discord commands"]


async def test_a_misspelt_setting_is_named_with_the_nearest(configure, tmp_path):
    configure(MAGI_ALLOWED_WORKSPACE="T1")
    (tmp_path / ".env").write_text("MAGI_DAILY_TOKEN_BUGDET=5\nmagi_port=0\n", "utf-8-sig")
    assert (await failures())["Settings"].startswith(
        "Not known: MAGI_ALLOWED_WORKSPACE (perhaps MAGI_ALLOWED_WORKSPACES), "
        "MAGI_DAILY_TOKEN_BUGDET (perhaps MAGI_DAILY_TOKEN_BUDGET)."
    )


async def test_the_clerks_address_is_checked_where_no_unit_uses_it(configure, model):
    configure(**model.env)
    configure(**{f"MAGI_{unit.upper()}_BASE_URL": model.url for unit in UNITS})
    configure(MAGI_BASE_URL=f"{model.url}/wrong")
    assert list(await failures()) == ["Shared model"]


async def test_a_fault_at_slack_is_not_blamed_on_the_cards(slack):
    slack.fail("blocks.validate", status=503, times=2)
    assert "Try again" in (await failures())["Slack cards"]
