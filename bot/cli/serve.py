"""`magi serve`."""

import asyncio

from core.findings import SetupError


def serve() -> None:
    """Run the bot on Slack, Discord or both, until Ctrl-C or SIGTERM."""
    from bot.platforms import HOW_TO_CONNECT, Platforms
    from bot.server import life
    from bot.server.logs import start_logging
    from bot.settings import load_settings

    settings, platforms = load_settings(), Platforms.from_environment()
    if not platforms.configured:
        raise SetupError(f"No platform has a token. {HOW_TO_CONNECT}")
    start_logging(settings.log_level)
    asyncio.run(life.serve(settings, platforms))
