"""What the bot does when someone writes to it."""

import re

from bot.chat.events import Said, Thread
from bot.chat.flags import split_flags
from bot.flows.plans.sources import draft_in_thread
from bot.flows.request import Request
from bot.flows.votes import discussion, why
from bot.flows.votes.asking import ASK_OPTIONS
from core.council.new_decisions import QUESTION_LIMIT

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
    own_words, quote = _split_quote(message.text.strip())
    request.caller.answer_in_language_of(own_words or quote)
    text, options = split_flags(own_words, ASK_OPTIONS)
    if not text:
        text, quote = quote, ""
    place, wants_help = request.interaction.place, text.lower() in _HELP
    thread = Thread() if wants_help else await discussion.read_thread(request, place)
    verdict = await why.decision_asked_about(request, thread, text)
    method_mode = (await request.magi.channels.preferences(request.caller)).method_mode
    is_question = "option" in options or _QUESTION.search(text)
    if verdict and not options and not message.uploads:
        await why.ask_in_thread(request, thread, verdict, f"{text}\n{quote}")
    elif method_mode and (message.uploads or not wants_help) and not is_question:
        await draft_in_thread(request, message)
    elif message.uploads and not text:
        await request.tell("evidence.question_missing")
    elif wants_help:
        await request.tell("command.mention_help", command=request.catalogue.root_names["magi"])
    else:
        material = discussion.material_of(thread, message.id, message.uploads)
        text, pasted = _split_paste(text)
        context = "\n\n".join(filter(None, (options.get("context"), pasted, quote)))
        values = {**options, "question": text, "context": context}
        await discussion.ask_in_thread(request, values, place, material)


def _split_paste(text: str) -> tuple[str, str]:
    """A question with a log pasted below it is not refused for its length."""
    first, _, rest = text.partition("\n")
    if len(text) > QUESTION_LIMIT and _QUESTION.search(first):
        return first, rest
    return text, ""


def _split_quote(text: str) -> tuple[str, str]:
    """What is forwarded or quoted below a question is its context, and holds no flags."""
    lines = text.splitlines()
    own = max((i + 1 for i, line in enumerate(lines) if line.strip()[:1] not in ">"), default=0)
    return "\n".join(lines[:own]), "\n".join(lines[own:])
