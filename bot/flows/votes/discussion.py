"""Voting where the discussion is: on a message, with its thread and files as evidence."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.chat.cards import Action
from bot.chat.commands import MessageAction
from bot.chat.events import Said, Submitted, Thread
from bot.chat.forms import utf16_length
from bot.chat.ports import Place
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.asking import asked_in
from bot.views.votes.forms import ask_form
from core.council.evidence import Evidence
from core.council.new_decisions import CONTEXT_LIMIT, QUESTION_LIMIT
from core.locales import Refusal, phrase
from core.service.stash import Stashed
from core.service.upload import Upload
from core.service.votes.files import read_files
from core.service.votes.material import Material, ReadFiles, Remark

log = logging.getLogger(__name__)

routes = Routes()

_READING_SECONDS = 4
_CARDS_READ = 2
_ON_A_VOTE = ("vote.refresh", "vote.record", "vote.retry", "vote.reword")


class ChosenMessage(Stashed):
    place: Place
    message_id: str
    text: str
    files: ReadFiles = ReadFiles()


@routes.message_action(MessageAction("ask", "command.ask_about", "command.ask_about_description"))
async def open_question(request: Request, message: Said) -> None:
    caller, stash = request.caller, request.magi.stash
    text = "" if message.by_us else message.text.strip()
    caller.answer_in_language_of(text)
    if len(text) > CONTEXT_LIMIT:
        raise Refusal(phrase("vote.message_too_long", length=len(text), limit=CONTEXT_LIMIT))
    uploads = _uploads_of([message])
    waiting = (Evidence.unread(each.name, phrase("evidence.not_fetched")) for each in uploads)
    files = caller.mask_parsed(ReadFiles(evidence=tuple(waiting)))
    chosen = ChosenMessage(
        place=request.interaction.place, message_id=message.id, text=text, files=files
    )
    key = await stash.put(caller, chosen)
    is_question = not message.by_bot and utf16_length(text) <= QUESTION_LIMIT
    form = ask_form(request.words, Action.of("vote.about", key))
    await request.interaction.open(form.filled({"question": text if is_question else ""}))
    # Now, since only this event is sure to reach them, but after the form, which cannot wait.
    if uploads:
        await stash.put(caller, chosen.but(files=await read_files(caller, uploads)), key)


@routes.submit("vote.about")
async def ask_about_message(request: Request, submitted: Submitted, key: str) -> None:
    async with form_errors(
        request, ask_form(request.words, submitted.action), submitted, "question"
    ):
        chosen = await request.magi.stash.get(request.caller, ChosenMessage, key)
        values = dict(submitted.values)
        if chosen.text != values["question"].strip():
            values["context"] = f"{chosen.text}\n\n{values['context']}"
        material = material_of(
            await read_thread(request, chosen.place), chosen.message_id, submitted.uploads
        )
        material = replace(
            material, read_before=chosen.files, messages_in_question=int(bool(chosen.text))
        )
        await ask_in_thread(request, values, chosen.place, material)


async def ask_in_thread(
    request: Request, values: Mapping[str, str], place: Place, material: Material
) -> None:
    request.caller.thread = place
    await request.magi.votes.ask(
        request.caller, asked_in(values), material, terminal="terminal" in values
    )


async def read_thread(request: Request, place: Place) -> Thread:
    """The vote is worth more than its thread, and the card says if that was not read."""
    try:
        async with asyncio.timeout(_READING_SECONDS):
            return await request.chat.read_thread(place)
    except Exception as error:
        log.warning("A thread could not be read: %s", type(error).__name__)
        return Thread(unreadable=True)


def material_of(thread: Thread, asked_in_message: str, uploads: Sequence[Upload]) -> Material:
    """Our own cards stand for their records. Other bots' messages, such as alerts, are read."""
    others = [said for said in thread.messages if not said.by_us and said.id != asked_in_message]
    numbers: dict[str, int] = {}
    remarks = [
        Remark(
            said.name or str(numbers.setdefault(said.author, len(numbers) + 1)),
            said.text,
            said.person,
        )
        for said in others
        if said.text.strip()
    ]
    return Material(
        uploads=(*uploads, *_uploads_of(reversed(others))),
        thread=remarks,
        thread_omitted=thread.omitted,
        thread_unreadable=thread.unreadable,
        messages_in_question=1,
        decisions=decisions_in(thread)[-_CARDS_READ:],
        plans=plans_in(thread)[-_CARDS_READ:],
    )


def decisions_in(thread: Thread) -> list[int]:
    """The numbers of the votes whose cards stand in the thread, whatever their state."""
    return [seq for said in thread.messages if (seq := record_of(said, *_ON_A_VOTE))]


def plans_in(thread: Thread) -> list[int]:
    return [seq for said in thread.messages if (seq := record_of(said, "plan.tasks"))]


def record_of(said: Said, *buttons: str) -> int | None:
    """The number of the record whose card this message is, going by a button that it has."""
    return next((int(each.args[0]) for each in said.actions if each.name in buttons), None)


def _uploads_of(messages: Iterable[Said]) -> list[Upload]:
    return [
        replace(upload, author=said.person)
        for said in messages
        if not said.by_us
        for upload in said.uploads
    ]
