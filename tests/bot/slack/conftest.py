import pytest

from tests.bot.contract import ScriptedBot
from tests.rig.slack.stage import SlackStage


@pytest.fixture
def transport():
    return "socket"


@pytest.fixture
async def stage(transport):
    async with SlackStage(transport) as stage:
        yield stage


@pytest.fixture
def slack(stage):
    return stage.slack


@pytest.fixture
async def bot(stage):
    return await ScriptedBot(stage).start()


@pytest.fixture
def alice(stage, bot):
    return stage.seat("alice")
