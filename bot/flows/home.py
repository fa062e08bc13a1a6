"""The bot's own page."""

from bot.flows.turn import Turn
from bot.views.home import home_card
from core.ledger import history, plans

_RECENT = 10


async def show(turn: Turn) -> None:
    async with turn.app.ledger.read() as tx:
        asked = await history.of_asker(tx, turn.scope, turn.actor, _RECENT)
        planned = await plans.of_author(tx, turn.scope, turn.actor, _RECENT)
    await turn.interaction.replace(home_card(turn.app.catalogue, asked, planned, turn.words))
