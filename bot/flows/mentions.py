"""What the bot does when someone writes to it."""

import re

from bot.chat.events import Said
from bot.flows.discussion import ask_in_thread
from bot.flows.plan_sources import draft
from bot.flows.turn import Turn
from core.ledger import preferences

_QUESTION = re.compile(
    r"[?？][\W_]{0,10}$"
    r"|^(?:should|shall|is|are|(?:do|can|could|would|will|may) (?:we|i|they))\b"
    r"|要不要|该不该|能不能|可不可以|行不行|好不好|^(?:我们)?是否"
    r"|(?:[吗嗎呢]|[すんきう]か|かな)[。.]?$",
    re.IGNORECASE,
)


async def answer(turn: Turn, message: Said) -> None:
    """Vote on it. In method mode, what is not a question is a task to plan."""
    text = message.text.strip()
    async with turn.app.ledger.read() as tx:
        method_mode = (await preferences.of(tx, turn.scope)).method_mode
    if method_mode and text and not _QUESTION.search(text):
        await draft(turn, text, mentioned=True)
    else:
        await ask_in_thread(turn, {"question": text}, turn.interaction.place, message.id)
