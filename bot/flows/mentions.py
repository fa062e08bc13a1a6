"""What the bot does when someone writes to it."""

from bot.chat.events import Said
from bot.flows.discussion import ask_in_thread
from bot.flows.turn import Turn


async def answer(turn: Turn, message: Said) -> None:
    await ask_in_thread(turn, {"question": message.text}, turn.interaction.place, message.id)
