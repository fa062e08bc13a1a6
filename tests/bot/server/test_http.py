from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.app import open_bot
from bot.server.http import Monitor
from bot.settings import load_settings


async def test_health_answers_while_the_ledger_stalls(migrated_home, monkeypatch):
    site = web.Application()
    async with open_bot(load_settings()) as bot:
        Monitor(bot, [], "ok").add_routes(site)
        async with TestClient(TestServer(site, host="127.0.0.1")) as client:
            async with bot.ledger.write():
                with monkeypatch.context() as patch:
                    patch.setattr("bot.server.http.PROBE_SECONDS", 0.01)
                    stalled = await client.get("/healthz")
                assert await stalled.json() == {"status": "degraded", "ledger": False}
            assert (await client.get("/healthz")).status == 200
