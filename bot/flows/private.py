"""Moving between pages that only one person sees."""

from bot.chat.cards import Card
from bot.flows.turn import Turn


async def turn_page(turn: Turn, card: Card) -> None:
    """Redraw the private message that was clicked. A public one is never overwritten."""
    if turn.interaction.clicked:
        await turn.interaction.tell(card)
    else:
        await turn.interaction.replace(card)
