"""`magi serve`."""

import asyncio


def serve() -> None:
    """Run the HTTP API, and the bot on Slack, Discord or both, until Ctrl-C or SIGTERM."""
    from bot.platforms import Platforms
    from bot.server import life
    from bot.server.logs import start_logging
    from bot.settings import load_settings

    settings, platforms = load_settings(), Platforms.from_environment()
    platforms.require_tokens()
    start_logging(settings.log_level)
    asyncio.run(life.serve(settings, platforms))
