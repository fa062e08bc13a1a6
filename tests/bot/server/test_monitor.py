from httpx2 import ASGITransport, AsyncClient
from starlette.applications import Starlette

from bot.app import open_bot
from bot.server.monitor import Monitor
from bot.settings import load_settings


async def test_health_answers_while_the_ledger_stalls(migrated_home, monkeypatch):
    site = Starlette()
    async with open_bot(load_settings()) as bot:
        Monitor(bot, [], "ok").add_routes(site)
        async with AsyncClient(
            transport=ASGITransport(site), base_url="http://127.0.0.1"
        ) as client:
            async with bot.ledger.write():
                with monkeypatch.context() as patch:
                    patch.setattr("bot.server.monitor.PROBE_SECONDS", 0.01)
                    stalled = await client.get("/healthz")
                assert stalled.json() == {"status": "degraded", "ledger": False}
            assert (await client.get("/healthz")).status_code == 200
