from contextlib import asynccontextmanager

import pytest

from bot.app import open_bot
from bot.settings import load_settings
from tests.rig.api import serving_api
from tests.scenarios.conftest import database  # noqa: F401 (a fixture)


@asynccontextmanager
async def running():
    """The bot with no chat, and its API."""
    async with open_bot(load_settings()) as bot, serving_api(bot.magi) as api:
        await bot.start_jobs()
        try:
            yield api
        finally:
            await bot.queue.drain(0)


@pytest.fixture
def env():
    return {}


@pytest.fixture
def settings(model, env, database, monkeypatch):  # noqa: F811
    for name, value in (model.env | env).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
async def api(settings):
    async with running() as api:
        yield api
