"""One life of `magi serve`, in a process that is forked from one that has only imported this.

A life inherits the modules, the locales and the word lists, which are most of a start's cost.
"""

import os
from importlib import import_module

from discord.http import Route

from bot.cli.serve import serve
from bot.server.warming import warm_up
from core.council.keywords import Keywords

_IMPORTED_ON_FIRST_USE = (
    "bot.server.life",
    "bot.server.logs",
    "bot.slack.adapter",
    "bot.discord.adapter",
    "core.llm.connection",
    "core.jobs.postgres",
    "anyio._backends._asyncio",
    "httpcore2",
    "openai.resources.chat",
    "sqlalchemy.dialects.postgresql.asyncpg",
    "sqlalchemy.dialects.sqlite",
    "uvicorn.protocols.http.auto",
)

for name in _IMPORTED_ON_FIRST_USE:
    import_module(name)
warm_up(Keywords(None))


def live(env, discord_api, log):
    os.chdir(log.parent)
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    Route.BASE = discord_api
    serve()
