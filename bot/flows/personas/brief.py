"""The channel's brief. It is edited like a persona."""

from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.personas.editing import open_editor
from bot.flows.personas.reading import card_of, is_admin
from bot.flows.request import Request
from bot.flows.routes import Routes
from core.council.personas import BRIEF

routes = Routes()


@routes.command(Command("magi", "brief", "brief.command"))
async def brief_command(request: Request, _: Invoked) -> None:
    await (open_editor(request, BRIEF) if await is_admin(request) else show(request))


@routes.click("brief.show")
async def show(request: Request) -> None:
    await request.interaction.tell(await card_of(request, BRIEF))
