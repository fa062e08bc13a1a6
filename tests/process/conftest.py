import pytest

from tests.rig.process import Server
from tests.rig.slack.stage import SlackStage


@pytest.fixture
async def stage(request):
    async with SlackStage(getattr(request, "param", "socket")) as stage:
        yield stage


@pytest.fixture
async def server(stage, model, migrated_home):
    async with Server(stage, model, migrated_home, MAGI_LOG_LEVEL="debug") as server:
        yield server
