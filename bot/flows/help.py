"""Help, for platforms where commands are typed and so do not explain themselves."""

from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.help import help_card

routes = Routes()


@routes.command(Command("method", "help", "command.help", typed_only=True))
@routes.command(Command("magi", "help", "command.help", typed_only=True))
async def help_command(turn: Turn, _: Invoked) -> None:
    await turn.interaction.tell(help_card(turn.app.catalogue, turn.words))
