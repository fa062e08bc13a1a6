import os
from contextlib import AsyncExitStack

import pytest

from core.llm.pool import Models
from core.llm.settings import ModelSettings
from tests.rig.model import LoopbackModel


@pytest.fixture
def settings(monkeypatch):
    """Read ModelSettings from exactly the given environment."""

    def read(**env):
        for name in [name for name in os.environ if name.startswith(("MAGI_", "OPENAI_"))]:
            monkeypatch.delenv(name)
        for name, value in env.items():
            monkeypatch.setenv(name, str(value))
        return ModelSettings(_env_file=None)

    return read


@pytest.fixture
async def provider():
    async with LoopbackModel() as server:
        yield server


@pytest.fixture
async def pool(settings, provider):
    """Open Models on the loopback provider, with some settings changed."""
    async with AsyncExitStack() as stack:

        async def open_pool(**env):
            return await stack.enter_async_context(Models(settings(**provider.env | env)))

        yield open_pool
