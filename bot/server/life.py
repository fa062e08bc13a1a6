"""The life of the process: start in order, serve until a signal comes, drain, stop."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from bot.api.site import build_site
from bot.app import Bot, open_bot
from bot.platforms import Platforms, check_setting_names
from bot.server.connections import Connections
from bot.server.listener import listening
from bot.server.monitor import Monitor
from bot.server.warming import warm_up
from bot.settings import Settings
from bot.web.site import add_panel
from core.service.housekeeping import housekeeping
from core.service.magi import Magi

log = logging.getLogger(__name__)


OnListening = Callable[[Magi, int], Awaitable[None]]
"""Is given the port as soon as pages can be served, which is before the model is loaded."""


async def serve(settings: Settings, platforms: Platforms, then: OnListening | None = None) -> None:
    stop = _stop_on_signals()
    async with AsyncExitStack() as running:
        # A race, so that a signal need not wait for a model to download.
        working = asyncio.create_task(_run(settings, platforms, running, then))
        stopping = asyncio.create_task(stop.wait())
        running.callback(stopping.cancel)
        await asyncio.wait((working, stopping), return_when=asyncio.FIRST_COMPLETED)
        working.cancel()
        with suppress(asyncio.CancelledError):
            await working
    log.info("Stopped")


async def _run(
    settings: Settings, platforms: Platforms, running: AsyncExitStack, then: OnListening | None
) -> None:
    """Run until cancelled or no platform is left. Leave on `running` all that must be undone."""
    if not (names := check_setting_names()).ok:
        log.warning("%s", names)
    bot = await running.enter_async_context(open_bot(settings))
    language = settings.default_language
    site = build_site(bot.magi, language)
    adapters = platforms.adapters(bot.catalogue, bot.dispatch, site, language)
    monitor = Monitor(bot, adapters)
    monitor.add_routes(site)
    add_panel(site, bot.chats)
    port = await running.enter_async_context(listening(site, settings.host, settings.port))
    running.push_async_callback(bot.magi.context.watcher.stop)  # or streams would hold it open
    if then:
        await then(bot.magi, port)
    await bot.magi.start()
    warm_up(bot.magi.context.keywords)
    connections = Connections(bot, adapters)
    running.push_async_callback(connections.close)
    await connections.open()
    running.push_async_callback(_drain, bot, connections, monitor)
    await bot.start_jobs()
    await running.enter_async_context(housekeeping(bot.ledger, settings.retention_days))
    monitor.phase = "ok"
    served = " and ".join(adapter.platform.title() for adapter in adapters if adapter.connected)
    log.info("Ready on %s, with the model %s", served or "HTTP alone", bot.models.shared.name)
    await connections.watch()


async def _drain(bot: Bot, connections: Connections, monitor: Monitor) -> None:
    monitor.phase = "stopping"
    clock, seconds = asyncio.get_running_loop().time, bot.settings.drain_seconds
    deadline = clock() + seconds
    log.info("Stopping: work in hand has %g s, and the rest resumes at the next start", seconds)
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            await connections.drain()
    await bot.queue.drain(max(0, deadline - clock()))


def _stop_on_signals() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # one more Ctrl-C does not wait
        loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    return stop
