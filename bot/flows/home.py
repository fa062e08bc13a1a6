"""The bot's own page."""

from bot.flows.turn import Turn
from bot.views.help import help_card


async def show(turn: Turn) -> None:
    await turn.interaction.replace(help_card(turn.app.catalogue, turn.words))
