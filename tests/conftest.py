import asyncio
import gc
import os
import shutil

import pytest
from hypothesis import settings

from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from tests.rig.model import LoopbackModel

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    """Spare the garbage collector from walking every module and test again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def own_surroundings(monkeypatch, tmp_path):
    """No test sees the developer's settings, proxy, `.env` or ledger."""
    for name in list(os.environ):
        if name.startswith(("MAGI_", "SLACK_", "DISCORD_", "OPENAI_")) or name.lower().endswith(
            "_proxy"
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MAGI_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def model():
    async with LoopbackModel() as model:
        yield model


@pytest.fixture(scope="session")
def empty_ledger_file(tmp_path_factory):
    chosen = LedgerSettings(home=tmp_path_factory.mktemp("empty"), database_url=None)

    async def create():
        async with open_ledger(chosen):
            pass

    asyncio.run(create())
    return chosen.ledger_file


@pytest.fixture
def migrated_home(tmp_path, empty_ledger_file):
    """MAGI_HOME with an empty ledger in it, which is quicker than migrating one."""
    home = tmp_path / "home"
    home.mkdir(exist_ok=True)
    shutil.copy(empty_ledger_file, home)
    return home
