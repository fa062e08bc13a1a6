"""`/healthz` and `/metrics`."""

import asyncio
import json
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from prometheus_client import make_asgi_app
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response

from bot.app import Bot
from bot.chat.adapter import Adapter
from core.service import health
from core.service.errors import STORAGE_ERRORS

PROBE_SECONDS = 3.0

_Probe = Callable[[], Coroutine[None, None, bool]]


@dataclass(eq=False)
class Monitor:
    bot: Bot
    adapters: Sequence[Adapter]
    phase: Literal["starting", "ok", "stopping"] = "starting"
    _probes: dict[_Probe, asyncio.Task[bool]] = field(init=False, default_factory=dict)

    def add_routes(self, site: Starlette) -> None:
        site.add_route("/healthz", self._healthz)
        site.add_route("/metrics", self._metrics)

    async def _healthz(self, _: Request) -> Response:
        platforms = {adapter.platform: adapter.connected for adapter in self.adapters}
        parts = {"ledger": await self._in_time(self._ledger_takes_writes), **platforms}
        status = "degraded" if self.phase == "ok" and not all(parts.values()) else self.phase
        body = json.dumps({"status": status, **parts})
        return Response(body, 200 if status == "ok" else 503, media_type="application/json")

    async def _metrics(self, _: Request) -> Any:
        metrics = self.bot.metrics
        metrics.held_writes.set(self.bot.outage.waiting)
        for adapter in self.adapters:
            metrics.connected.labels(adapter.platform).set(adapter.connected)
        await self._in_time(self._count_jobs)
        return make_asgi_app(metrics.registry)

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
