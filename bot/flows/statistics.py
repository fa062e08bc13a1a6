"""A channel's track record."""

import asyncio
from contextlib import suppress

from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.chat.ports import Undeliverable
from bot.flows.exports import send_export
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.statistics import statistics_card
from bot.views.statistics_chart import statistics_chart

routes = Routes()


@routes.command(Command("magi", "stats", "stats.command"))
async def stats(request: Request, _: Invoked) -> None:
    found, words = await request.magi.history.statistics(request.caller), request.words
    if not (found.votes or found.sign_off.signed_off.of):
        await request.tell("history.empty")
        return
    if found.over_time:
        chart = await asyncio.to_thread(statistics_chart, found)
        with suppress(Undeliverable):
            await request.interaction.tell(statistics_card(found, words, bars=False), chart)
            return
    await request.interaction.tell(statistics_card(found, words, bars=True))


@routes.click("stats.csv")
async def as_csv(request: Request) -> None:
    await send_export(request, "csv")
