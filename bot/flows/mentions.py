"""What the bot does when someone writes to it."""

import re

from bot.chat.events import Said, Thread
from bot.chat.flags import split_flags
from bot.flows.plans.sources import draft_in_thread
from bot.flows.request import Request
from bot.flows.votes import discussion, why
from bot.flows.votes.asking import ASK_OPTIONS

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
    """Under a verdict it asks why. Elsewhere it is voted on or, in method mode, may be planned."""
    request.caller.answer_in_language_of(message.text)
    text, options = split_flags(message.text.strip(), ASK_OPTIONS)
    place, wants_help = request.interaction.place, text.lower() in _HELP
    thread = Thread() if wants_help else await discussion.read_thread(request, place)
    verdict = next((discussion.seq_of(first, "vote.record") for first in thread.messages), None)
    method_mode = (await request.magi.channels.preferences(request.caller)).method_mode
    if verdict and not options and not message.uploads:
        await why.ask_in_thread(request, verdict, text)
    elif method_mode and (message.uploads or not wants_help) and not _QUESTION.search(text):
        await draft_in_thread(request, message)
    elif wants_help:
        await request.tell("command.mention_help", command=request.catalogue.root_names["magi"])
    else:
        material = discussion.material_of(thread, message.id, message.uploads)
        await discussion.ask_in_thread(request, {**options, "question": text}, place, material)
