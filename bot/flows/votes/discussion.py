"""Voting where the discussion is: on a message, with its thread as context."""

import asyncio
import logging
from collections.abc import Mapping, Sequence

from bot.chat.cards import Action
from bot.chat.commands import MessageAction
from bot.chat.events import Said, Submitted
from bot.chat.forms import utf16_length
from bot.chat.ports import Place
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.asking import asked_in
from bot.views.votes.forms import ask_form
from core.council.new_decisions import CONTEXT_LIMIT, QUESTION_LIMIT
from core.locales import Refusal, phrase
from core.service.stash import Stashed

log = logging.getLogger(__name__)
routes = Routes()

_READING_SECONDS = 4


class ChosenMessage(Stashed):
    place: Place
    message_id: str
    text: str


@routes.message_action(MessageAction("ask", "command.ask_about", "command.ask_about_description"))
async def open_question(request: Request, message: Said) -> None:
    text = "" if message.by_bot else message.text.strip()
    request.caller.answer_in_language_of(text)
    if len(text) > CONTEXT_LIMIT:
        raise Refusal(phrase("vote.message_too_long", length=len(text), limit=CONTEXT_LIMIT))
    chosen = ChosenMessage(place=request.interaction.place, message_id=message.id, text=text)
    key = await request.magi.stash.put(request.caller, chosen)
    form = ask_form(request.words, Action.of("vote.about", key))
    question = text if utf16_length(text) <= QUESTION_LIMIT else ""
    await request.interaction.open(form.filled({"question": question}))


@routes.submit("vote.about")
async def ask_about_message(request: Request, submitted: Submitted, key: str) -> None:
    async with form_errors(
        request, ask_form(request.words, submitted.action), submitted, "question"
    ):
        chosen = await request.magi.stash.get(request.caller, ChosenMessage, key)
        values = dict(submitted.values)
        if chosen.text != values["question"].strip():
            values["context"] = f"{chosen.text}\n\n{values['context']}"
        await ask_in_thread(
            request, values, chosen.place, chosen.message_id, read=int(bool(chosen.text))
        )


async def ask_in_thread(
    request: Request, values: Mapping[str, str], place: Place, message_id: str, *, read: int = 1
) -> None:
    speakers: dict[str, int] = {}
    discussion = [
        f"[{speakers.setdefault(said.author, len(speakers) + 1)}] {request.mask(said.text, said)}"
        for said in await _thread(request, place)
        if not said.by_bot and said.id != message_id and said.text.strip()
    ]
    request.caller.thread = place
    await request.magi.votes.ask(
        request.caller,
        asked_in(values),
        terminal="terminal" in values,
        discussion=discussion,
        messages_read=read,
    )


async def _thread(request: Request, place: Place) -> Sequence[Said]:
    """The vote is worth more than its context, and the card says how many messages were read."""
    try:
        async with asyncio.timeout(_READING_SECONDS):
            return (await request.chat.read_thread(place)).messages
    except Exception as error:
        log.warning("A thread could not be read: %s", type(error).__name__)
        return []
