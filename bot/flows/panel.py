"""A private link to the channel's panel."""

from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.panel import link_card, sign_in_address
from core.service.programs.sessions import LINK_MINUTES

routes = Routes()


@routes.command(Command("magi", "web", "panel.command"))
async def web_command(request: Request, _: Invoked) -> None:
    if (public_url := request.magi.context.settings.public_url) is None:
        await request.tell("panel.no_address")
        return
    address = sign_in_address(str(public_url), await request.magi.sessions.new_link(request.caller))
    await request.interaction.tell(link_card(address, LINK_MINUTES, request.words))
