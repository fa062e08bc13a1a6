"""The bot's own page, and help where commands are typed and so do not explain themselves."""

from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.help import help_card
from bot.views.home import home_card

routes = Routes()


@routes.command(Command("method", "help", "command.help", typed_only=True))
@routes.command(Command("magi", "help", "command.help", typed_only=True))
async def help_command(request: Request, _: Invoked) -> None:
    await request.interaction.tell(help_card(request.catalogue, request.words))


async def show_home(request: Request) -> None:
    asked, planned = await request.magi.history.own(request.caller, limit=10)
    await request.interaction.replace(home_card(request.catalogue, asked, planned, request.words))
