"""What the bot does when someone writes to it."""

import re

from bot.chat.events import Said
from bot.chat.flags import split_flags
from bot.flows.plans.sources import draft_in_thread
from bot.flows.request import Request
from bot.flows.votes.asking import ASK_OPTIONS
from bot.flows.votes.discussion import ask_in_thread

_HELP = ("", "help", "帮助", "ヘルプ")
_QUESTION = re.compile(
    r"[?？][\W_]{0,10}$"
    r"|^(?:should|shall|is|are|what|why|which|how (?!to))\b"
    r"|^(?:do|can|could|would|will|may) (?:we|i)\b"
    r"|要不要|该不该|能不能|可不可以|行不行|好不好|^(?:我们)?是否"
    r"|(?:[吗嗎呢]|[すんきう]か|かな)[。.]?$",
    re.IGNORECASE,
)


async def answer(request: Request, message: Said) -> None:
    """Vote on it. In method mode, what is not a question is a task to plan."""
    request.caller.answer_in_language_of(message.text)
    text, options = split_flags(message.text.strip(), ASK_OPTIONS)
    method_mode = (await request.magi.channels.preferences(request.caller)).method_mode
    wants_help = text.lower() in _HELP
    if method_mode and (message.uploads or not wants_help) and not _QUESTION.search(text):
        await draft_in_thread(request, message)
    elif wants_help:
        await request.tell("command.mention_help", command=request.catalogue.root_names["magi"])
    else:
        await ask_in_thread(
            request, {**options, "question": text}, request.interaction.place, message.id
        )
