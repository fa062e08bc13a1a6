"""`magi serve`."""

import asyncio
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.server.life import OnListening


def serve() -> None:
    """Run the HTTP API, and the bot on Slack, Discord or both, until Ctrl-C or SIGTERM."""
    run_server()


def run_server(then: "OnListening | None" = None) -> None:
    from bot.platforms import Platforms
    from bot.server import life
    from bot.server.logs import start_logging
    from bot.settings import load_settings

    settings, platforms = load_settings(), Platforms.from_environment()
    platforms.require_tokens()
    start_logging(settings.log_level)
    asyncio.run(life.serve(settings, platforms, then))
