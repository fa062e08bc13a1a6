import pytest

from tests.bot.api.conftest import api, database, env, settings  # noqa: F401 (fixtures)


@pytest.fixture
async def panel(api):  # noqa: F811
    from tests.rig.browser import open_panel

    async with open_panel(api) as panel:
        yield panel
    assert not panel.errors, "\n".join(panel.errors)
