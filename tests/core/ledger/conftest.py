import pytest

from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from tests.rig.postgres import new_database


@pytest.fixture(params=["sqlite", "postgres"])
async def settings(request):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield LedgerSettings()
        return
    async with new_database() as url:
        yield LedgerSettings(database_url=url)


@pytest.fixture
async def ledger(settings):
    async with open_ledger(settings) as ledger:
        yield ledger
