import pytest

from tests.rig.postgres import new_database


@pytest.fixture
async def url():
    async with new_database() as url:
        yield url
