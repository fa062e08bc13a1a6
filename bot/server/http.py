"""The HTTP listener, with `/healthz` and `/metrics`."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.chat.adapter import Adapter
from bot.metrics import Metrics
from bot.settings import ServerSettings
from core.findings import SetupError
from core.ledger import jobs
from core.ledger.database import STORAGE_ERRORS, Ledger

log = logging.getLogger(__name__)

_BACKLOG = 2048


@dataclass
class Monitor:
    ledger: Ledger
    adapters: Sequence[Adapter]
    metrics: Metrics
    phase: Literal["starting", "ok", "stopping"] = "starting"

    def add_routes(self, site: web.Application) -> None:
        site.router.add_get("/healthz", self._healthz)
        site.router.add_get("/metrics", self._metrics)

    async def _healthz(self, _: web.Request) -> web.Response:
        parts = await self._examine()
        status = "degraded" if self.phase == "ok" and not all(parts.values()) else self.phase
        return web.json_response({"status": status, **parts}, status=200 if status == "ok" else 503)

    async def _metrics(self, request: web.Request) -> web.StreamResponse:
        for part, works in (await self._examine()).items():
            self.metrics.up.labels(part).set(works)
        return await make_aiohttp_handler(self.metrics.registry)(request)

    async def _examine(self) -> dict[str, bool]:
        platforms = {adapter.platform: adapter.connected for adapter in self.adapters}
        return {"ledger": await self._ledger_works(), **platforms}

    async def _ledger_works(self) -> bool:
        try:
            async with self.ledger.read() as tx:
                self.metrics.open_jobs.set(await jobs.count(tx))
        except STORAGE_ERRORS:
            return False
        return True


@asynccontextmanager
async def listening(site: web.Application, settings: ServerSettings) -> AsyncIterator[None]:
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=_BACKLOG).start()
        except (OSError, UnicodeError) as error:
            raise SetupError(
                f"Cannot listen on {settings.host}, port {settings.port}: {error}. "
                "Set MAGI_PORT to a free port, and MAGI_HOST to an address of this machine."
            ) from error
        log.info("Listening on %s, port %d", *runner.addresses[0][:2])
        yield
    finally:
        await runner.cleanup()
