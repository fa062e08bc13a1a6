"""Clearing a channel's decisions, after asking."""

from bot.chat.cards import Card
from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.history import clear_question
from core.council.history import Clearing
from core.locales import phrase
from core.service.errors import Conflict
from core.service.stash import Stashed

routes = Routes()


class StashedClearing(Stashed):
    clearing: Clearing


@routes.command(Command("magi", "clear", "history.clear_command"))
async def clear_command(request: Request, _: Invoked) -> None:
    await request.interaction.tell(await _ask_to_clear(request))


@routes.click("history.clear")
async def clear(request: Request, key: str) -> None:
    await request.magi.access.require_admin(request.caller)
    stashed = await request.magi.stash.get(request.caller, StashedClearing, key)
    try:
        count = await request.magi.history.clear(request.caller, stashed.clearing)
    except Conflict:
        await request.turn_page(await _ask_to_clear(request))
    else:
        code = "history.cleared" if count else "history.cleared_already"
        await request.turn_page(request.words.notice(phrase(code, count=count)))


@routes.click("history.keep")
async def cancel_clearing(request: Request, key: str) -> None:
    await request.magi.stash.remove(request.caller, key)
    await request.turn_page(request.words.notice(phrase("common.cancelled")))


async def _ask_to_clear(request: Request) -> Card:
    clearing = await request.magi.history.plan_clearing(request.caller)
    key = await request.magi.stash.put(request.caller, StashedClearing(clearing=clearing))
    return clear_question(clearing, key, request.words)
