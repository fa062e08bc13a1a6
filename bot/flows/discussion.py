"""Voting where the discussion is: on a message, with its thread as context."""

import asyncio
import logging
from collections.abc import Mapping, Sequence

from bot.chat.cards import Action
from bot.chat.commands import MessageAction
from bot.chat.events import Said, Submitted
from bot.chat.forms import utf16_length
from bot.chat.ports import Place
from bot.flows.courier import post_in
from bot.flows.forms import Stashed, keeping, stash, unstash
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.flows.vote import motion_from, start_vote
from bot.views.votes.forms import ask_form
from core.council.new_decisions import CONTEXT_LIMIT, QUESTION_LIMIT
from core.locales import Refusal, phrase

log = logging.getLogger(__name__)
routes = Routes()

_READING_SECONDS = 4


class ChosenMessage(Stashed):
    place: Place
    message_id: str
    text: str


@routes.message_action(MessageAction("ask", "command.ask_about", "command.ask_about_description"))
async def open_question(turn: Turn, message: Said) -> None:
    text = "" if message.by_bot else message.text.strip()
    turn.answer_in_language_of(text)
    if len(text) > CONTEXT_LIMIT:
        raise Refusal(phrase("vote.message_too_long", length=len(text), limit=CONTEXT_LIMIT))
    chosen = ChosenMessage(
        scope=turn.scope,
        person=turn.actor,
        place=turn.interaction.place,
        message_id=message.id,
        text=text,
    )
    form = ask_form(turn.words, Action.of("vote.about", await stash(turn, chosen)))
    question = text if utf16_length(text) <= QUESTION_LIMIT else ""
    await turn.interaction.open(form.filled({"question": question}))


@routes.submit("vote.about")
async def ask_about_message(turn: Turn, submitted: Submitted, key: str) -> None:
    async with keeping(turn, ask_form(turn.words, submitted.action), submitted, "question"):
        chosen = await unstash(turn, ChosenMessage, key)
        values = dict(submitted.values)
        if chosen.text != values["question"].strip():
            values["context"] = f"{chosen.text}\n\n{values['context']}"
        await ask_in_thread(
            turn, values, chosen.place, chosen.message_id, read=int(bool(chosen.text))
        )


async def ask_in_thread(
    turn: Turn, values: Mapping[str, str], place: Place, message_id: str, *, read: int = 1
) -> None:
    """The word list sees `values` alone. The rest of the thread is only context."""
    motion = motion_from(turn, values).but(messages_read=read, terminal="terminal" in values)
    speakers: dict[str, int] = {}
    discussion = [
        f"[{speakers.setdefault(said.author, len(speakers) + 1)}] {turn.mask(said.text, said)}"
        for said in await _thread(turn, place)
        if not said.by_bot and said.id != message_id and said.text.strip()
    ]
    await start_vote(turn, motion, post_in(turn, place), discussion=discussion)


async def _thread(turn: Turn, place: Place) -> Sequence[Said]:
    """The vote is worth more than its context, and the card says how many messages were read."""
    try:
        async with asyncio.timeout(_READING_SECONDS):
            return (await turn.app.chats[turn.scope.platform].read_thread(place)).messages
    except Exception as error:
        log.warning("A thread could not be read: %s", type(error).__name__)
        return []
