"""`/method`, and the ways to a draft other than the form: a task, a file or a message."""

import hashlib
from pathlib import PurePath

from bot.chat.commands import Command, MessageAction, Option
from bot.chat.events import Invoked, Said, Submitted, Upload
from bot.flows.courier import post_in
from bot.flows.draft_jobs import DRAFT, DRAW_DRAFT
from bot.flows.plan_writing import (
    blank_manuscript,
    keep,
    manuscript_for,
    own_manuscript,
    show_draft,
    start_writing,
)
from bot.flows.routes import Routes
from bot.flows.spending import charge_request
from bot.flows.turn import Turn
from bot.views.manuscript import manuscript_action
from bot.views.plan_forms import file_form
from core.council.motions import CONTEXT_LIMIT
from core.ledger import manuscripts, preferences, working_notes
from core.ledger.database import Duplicate
from core.locales import Refusal, phrase
from core.method.checking import check_text, decode, is_our_notation, split_fields
from core.method.limits import limit_bytes
from core.method.manuscript import Manuscript, Stage
from core.records import new_key

routes = Routes()

_SUFFIXES = (".md", ".markdown", ".txt", ".json")
_OPTIONS = (
    Option("task", "command.task", positional=True),
    Option("file", "command.plan_file", "file"),
)
_MODE = Option(
    "mode", "command.mode", "choice", positional=True, required=True, choices=("on", "off")
)


@routes.command(Command("method", "", "command.method", _OPTIONS))
async def method(turn: Turn, invoked: Invoked) -> None:
    task = invoked.options.get("task", "").strip()
    if invoked.upload and task:
        raise Refusal(phrase("method.task_or_file"))
    if invoked.upload:
        await _read_document(turn, _delivered(turn), await _text_of(turn, invoked.upload))
    elif task:
        await draft(turn, task)
    else:
        await start_writing(turn)


@routes.command(Command("method", "mode", "command.method_mode", (_MODE,), typed_as_choice=True))
async def set_mode(turn: Turn, invoked: Invoked) -> None:
    await turn.require_member()
    on = invoked.options["mode"] == "on"
    async with turn.app.ledger.write() as tx:
        await preferences.choose(tx, turn.scope, "method_mode", on)
    await turn.tell(phrase("method.mode_on" if on else "method.mode_off"))


@routes.command(Command("method", "file", "command.plan_file", typed_only=True))
async def ask_for_file(turn: Turn, _: Invoked) -> None:
    await open_upload(turn, new_key())


@routes.click("plan.upload")
async def open_upload(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> None:
    action = manuscript_action("plan.upload", await manuscript_for(turn, key, seq, revision))
    await turn.interaction.open(file_form(action, turn.words))


@routes.submit("plan.upload")
async def upload(
    turn: Turn, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    if submitted.upload is None:
        raise Refusal(phrase("method.no_file"))
    manuscript = await manuscript_for(turn, key, seq, revision)
    if manuscript.stage is Stage.POSTED:
        manuscript = manuscript.but(key=new_key())
    await _read_document(turn, manuscript, await _text_of(turn, submitted.upload))


@routes.message_action(MessageAction("plan", "command.as_plan", "command.as_plan_description"))
async def review_message(turn: Turn, message: Said) -> None:
    upload = next((each for each in message.uploads if _is_document(each)), None)
    text = await _text_of(turn, upload) if upload else message.text
    await _read_document(turn, _delivered(turn), text)


@routes.click("plan.redraft")
async def redraft(turn: Turn, key: str) -> None:
    manuscript = await own_manuscript(turn, key)
    if manuscript.error is None:
        await show_draft(turn, manuscript, manuscript.check())
    else:
        await _ask_model(turn, manuscript.but(error=None, mentioned=False))


async def draft(turn: Turn, task: str, *, mentioned: bool = False) -> None:
    """Have the model draft a plan. A task that is a plan already is only read."""
    if not mentioned and is_our_notation(task):
        await _read_document(turn, _delivered(turn), task)
        return
    turn.answer_in_language_of(task)
    if len(task) > CONTEXT_LIMIT:
        raise Refusal(phrase("method.task_too_long", length=len(task), limit=CONTEXT_LIMIT))
    await _ask_model(
        turn, _delivered(turn).but(stage=Stage.DRAFTING, source=task, mentioned=mentioned)
    )


async def _read_document(turn: Turn, manuscript: Manuscript, text: str) -> None:
    if not text.strip():
        raise Refusal(phrase("plan.nothing_to_plan"))
    turn.answer_in_language_of(text)
    if not is_our_notation(text):
        await _ask_model(turn, manuscript.but(stage=Stage.MAPPING, source=text, error=None))
        return
    async with turn.app.ledger.read() as tx:
        earlier = await manuscripts.unfinished(tx, turn.scope, turn.actor)
    # The same file sent again counts as submitting its criteria again.
    refused = [text for each in earlier if each.key != manuscript.key for text in each.refused]
    manuscript = manuscript.written(split_fields(text), turn.language).but(
        source=text, refused=(*manuscript.refused, *refused)
    )
    manuscript, checked = manuscript.judged(lambda kept: check_text(text, kept))
    await keep(turn, manuscript)
    await show_draft(turn, manuscript, checked)


async def _ask_model(turn: Turn, manuscript: Manuscript) -> None:
    manuscript = manuscript.but(language=turn.language)
    async with turn.app.ledger.write() as tx:
        if manuscript.key == _delivered(turn).key:
            await manuscripts.add(tx, manuscript)
        else:
            stored = await manuscripts.get(tx, manuscript.key, lock=True)
            if stored and stored.awaits_model:
                raise Duplicate
            await manuscripts.save(tx, manuscript)
        await charge_request(turn, tx)
        await working_notes.put(tx, manuscript.key, post_in(turn, turn.interaction.place))
        await turn.app.request(tx, DRAFT, manuscript.key, turn.scope)
        if manuscript.mentioned:
            await turn.app.request(tx, DRAW_DRAFT, manuscript.key, turn.scope)
    if not manuscript.mentioned:
        await turn.tell(phrase("method.drafting"))


def _delivered(turn: Turn) -> Manuscript:
    """A new manuscript whose key is the same if the event is delivered again."""
    return blank_manuscript(turn, hashlib.sha256(turn.delivery.encode()).hexdigest()[:32])


def _is_document(upload: Upload) -> bool:
    return PurePath(upload.name).suffix.lower() in _SUFFIXES


async def _text_of(turn: Turn, upload: Upload) -> str:
    if not _is_document(upload):
        raise Refusal(phrase("method.wrong_file", name=upload.name[:100]))
    limit_bytes(upload.size)
    return turn.mask(decode(await upload.read()))
