import pytest

from tests.rig.discord.stage import DiscordStage
from tests.rig.slack.stage import SlackStage
from tests.rig.team import Team

STAGES = {
    "slack-socket": lambda: SlackStage("socket"),
    "slack-http": lambda: SlackStage("http"),
    "discord": DiscordStage,
}


@pytest.fixture(params=STAGES)
async def team(request, model, monkeypatch, migrated_home):
    """The whole bot on one platform. Narrow it with `slack_only` or `discord_only`."""
    async with STAGES[request.param]() as stage, Team(stage, model, monkeypatch) as team:
        yield team
        assert stage.pings() == []
