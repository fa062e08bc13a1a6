import os

import pytest

from tests.rig.discord.stage import DiscordStage
from tests.rig.postgres import new_database
from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team

STAGES = {
    "slack-socket": lambda: SlackStage("socket"),
    "slack-http": lambda: SlackStage("http"),
    "discord": DiscordStage,
}


@pytest.fixture
async def database(monkeypatch, migrated_home):
    """SQLite, unless TEST_LEDGER=postgres."""
    if os.environ.get("TEST_LEDGER") != "postgres":
        yield
        return
    async with new_database() as url:
        monkeypatch.setenv("MAGI_DATABASE_URL", url)
        yield


@pytest.fixture(
    params=["slack-socket", pytest.param("slack-http", marks=pytest.mark.slow), "discord"]
)
async def team(request, model, monkeypatch, database):
    """The whole bot on one platform. Narrow it with `slack_only` or `discord_only`."""
    async with STAGES[request.param]() as stage, Team(stage, model, monkeypatch) as team:
        yield team
        assert stage.pings() == []
