"""The HTTP listener, with `/healthz` and `/metrics`."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.app import Bot
from bot.chat.adapter import Adapter
from bot.settings import ServerSettings
from core.findings import SetupError
from core.ledger import counters, jobs
from core.ledger.database import STORAGE_ERRORS

log = logging.getLogger(__name__)

_BACKLOG = 2048


@dataclass
class Monitor:
    bot: Bot
    adapters: Sequence[Adapter]
    phase: Literal["starting", "ok", "stopping"] = "starting"

    def add_routes(self, site: web.Application) -> None:
        site.router.add_get("/healthz", self._healthz)
        site.router.add_get("/metrics", self._metrics)

    async def _healthz(self, _: web.Request) -> web.Response:
        platforms = {adapter.platform: adapter.connected for adapter in self.adapters}
        parts = {"ledger": await self._ledger_takes_writes(), **platforms}
        status = "degraded" if self.phase == "ok" and not all(parts.values()) else self.phase
        return web.json_response({"status": status, **parts}, status=200 if status == "ok" else 503)

    async def _metrics(self, request: web.Request) -> web.StreamResponse:
        metrics = self.bot.services.metrics
        metrics.held_writes.set(self.bot.outage.waiting)
        for adapter in self.adapters:
            metrics.connected.labels(adapter.platform).set(adapter.connected)
        with suppress(*STORAGE_ERRORS):
            async with self.bot.services.ledger.read() as tx:
                metrics.open_jobs.set(await jobs.count(tx))
        return await make_aiohttp_handler(metrics.registry)(request)

    async def _ledger_takes_writes(self) -> bool:
        try:
            async with self.bot.services.ledger.write() as tx:
                await counters.probe(tx)
        except STORAGE_ERRORS:
            return False
        # A disk that is nearly full may take so small a write and no other.
        return not self.bot.outage.waiting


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
