import socket

import pytest

from tests.bot.api.conftest import api, database, env, settings  # noqa: F401 (fixtures)


@pytest.fixture
async def remote(api, monkeypatch):  # noqa: F811
    monkeypatch.setenv("MAGI_URL", api.url)
    monkeypatch.setenv("MAGI_TOKEN", (await api.program()).secret)


@pytest.fixture
def dead_server(monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MAGI_URL", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        monkeypatch.setenv("MAGI_TOKEN", "magi_1")
        yield
