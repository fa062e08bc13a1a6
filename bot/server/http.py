"""The HTTP listener, with `/healthz` and `/metrics`."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.app import Bot
from bot.chat.adapter import Adapter
from bot.settings import ServerSettings
from core.findings import SetupError
from core.service import health
from core.service.errors import STORAGE_ERRORS

log = logging.getLogger(__name__)

PROBE_SECONDS = 3.0
_BACKLOG = 2048

_Probe = Callable[[], Coroutine[None, None, bool]]


@dataclass(eq=False)
class Monitor:
    bot: Bot
    adapters: Sequence[Adapter]
    phase: Literal["starting", "ok", "stopping"] = "starting"
    _probes: dict[_Probe, asyncio.Task[bool]] = field(init=False, default_factory=dict)

    def add_routes(self, site: web.Application) -> None:
        site.router.add_get("/healthz", self._healthz)
        site.router.add_get("/metrics", self._metrics)

    async def _healthz(self, _: web.Request) -> web.Response:
        platforms = {adapter.platform: adapter.connected for adapter in self.adapters}
        parts = {"ledger": await self._in_time(self._ledger_takes_writes), **platforms}
        status = "degraded" if self.phase == "ok" and not all(parts.values()) else self.phase
        return web.json_response({"status": status, **parts}, status=200 if status == "ok" else 503)

    async def _metrics(self, request: web.Request) -> web.StreamResponse:
        metrics = self.bot.metrics
        metrics.held_writes.set(self.bot.outage.waiting)
        for adapter in self.adapters:
            metrics.connected.labels(adapter.platform).set(adapter.connected)
        await self._in_time(self._count_jobs)
        return await make_aiohttp_handler(metrics.registry)(request)

    async def _in_time(self, probe: _Probe) -> bool:
        """A stalled probe is left to run, and shared: cancelling it could undo others' writes."""
        if probe not in self._probes or self._probes[probe].done():
            self._probes[probe] = asyncio.create_task(probe())
        done, _ = await asyncio.wait([self._probes[probe]], timeout=PROBE_SECONDS)
        return any(task.result() for task in done)

    async def _count_jobs(self) -> bool:
        try:
            self.bot.metrics.open_jobs.set(await health.open_jobs(self.bot.ledger))
        except STORAGE_ERRORS:
            return False
        return True

    async def _ledger_takes_writes(self) -> bool:
        try:
            await health.probe(self.bot.ledger)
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
