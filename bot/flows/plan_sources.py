"""`/method`, and the ways to a draft other than the form: a task, a file or a message."""

import asyncio
from pathlib import PurePath

from bot.chat.commands import Command, MessageAction, Option
from bot.chat.events import Invoked, Said, Submitted, Upload
from bot.flows.courier import Delivery, post_in
from bot.flows.draft_jobs import DRAFT, DRAW_DRAFT
from bot.flows.drafts import (
    check,
    delivered_manuscript,
    hand_in,
    keep,
    manuscript_for,
    own_manuscript,
    reopened,
    show_draft,
    unfinished,
)
from bot.flows.plan_writing import start_writing
from bot.flows.routes import Routes
from bot.flows.spending import charge_request
from bot.flows.turn import Turn
from bot.views.plans.draft import draft_action
from bot.views.plans.forms import file_form
from core.council.new_decisions import CONTEXT_LIMIT
from core.ledger import drafts, preferences, working_notes
from core.ledger.database import Duplicate, Transaction
from core.locales import Refusal, phrase
from core.method.checking import decode, is_our_notation, split_fields
from core.method.limits import limit_bytes
from core.method.plan_draft import PlanDraft, Stage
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
    if invoked.uploads and task:
        raise Refusal(phrase("method.task_or_file"))
    if invoked.uploads:
        text = await _text_of(turn, invoked.uploads[0])
        await _read_document(turn, delivered_manuscript(turn), text)
    elif task:
        await _draft(turn, delivered_manuscript(turn), task)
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


@routes.click("plan.revise-file")
async def revise_by_file(turn: Turn, seq: int, revision: int) -> None:
    await open_upload(turn, new_key(), seq, revision)


@routes.click("plan.upload")
async def open_upload(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> None:
    action = draft_action("plan.upload", await manuscript_for(turn, key, seq, revision))
    await turn.interaction.open(file_form(action, turn.words))


@routes.submit("plan.upload")
async def upload(
    turn: Turn, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    if not submitted.uploads:
        raise Refusal(phrase("method.no_file"))
    draft = reopened(turn, await manuscript_for(turn, key, seq, revision)).but(mentioned=False)
    await _read_document(turn, draft, await _text_of(turn, submitted.uploads[0]))


@routes.message_action(MessageAction("plan", "command.as_plan", "command.as_plan_description"))
async def review_message(turn: Turn, message: Said) -> None:
    await _read_document(turn, delivered_manuscript(turn), await _document_in(turn, message))


async def draft_in_thread(turn: Turn, message: Said) -> None:
    """Answer a mention with a public card that leads its author to the draft."""
    draft = delivered_manuscript(turn).but(mentioned=True)
    if message.uploads:
        await _read_document(turn, draft, await _document_in(turn, message))
    else:
        await _draft(turn, draft, message.text.strip())


@routes.click("plan.redraft")
async def redraft(turn: Turn, key: str) -> None:
    draft = await own_manuscript(turn, key)
    if draft.error is None:
        await show_draft(turn, draft, await check(draft))
    else:
        await _ask_model(turn, draft.but(error=None))


async def _draft(turn: Turn, draft: PlanDraft, task: str) -> None:
    """Have the model draft a plan. A task that is a plan already is only read."""
    if is_our_notation(task):
        await _read_document(turn, draft, task)
        return
    turn.answer_in_language_of(task)
    if len(task) > CONTEXT_LIMIT:
        raise Refusal(phrase("method.task_too_long", length=len(task), limit=CONTEXT_LIMIT))
    await _ask_model(turn, draft.but(stage=Stage.DRAFTING, source=task))


async def _read_document(turn: Turn, draft: PlanDraft, text: str) -> None:
    if not text.strip():
        raise Refusal(phrase("plan.empty"))
    turn.answer_in_language_of(text)
    if not await asyncio.to_thread(is_our_notation, text):
        await _ask_model(turn, draft.but(stage=Stage.MAPPING, source=text, error=None))
        return
    fields = await asyncio.to_thread(split_fields, text, turn.language)
    draft = draft.written(fields, turn.language).but(source=text)
    earlier = await asyncio.to_thread(draft.superseded, await unfinished(turn))
    refused = (*draft.refused, *(criterion for each in earlier for criterion in each.refused))
    draft, checked = await hand_in(turn, draft.but(refused=refused))
    for each in earlier:
        await keep(turn, each.but(stage=Stage.DISCARDED))
    if draft.mentioned:
        async with turn.app.ledger.write() as tx:
            await _show_sign(turn, tx, draft)
    else:
        await show_draft(turn, draft, checked)


async def _ask_model(turn: Turn, draft: PlanDraft) -> None:
    draft = draft.but(language=turn.language, delivery=turn.delivery)
    async with turn.app.ledger.write() as tx:
        stored = await drafts.get(tx, draft.key, lock=True)
        if stored and (stored.awaits_model or stored.delivery == turn.delivery):
            raise Duplicate
        await drafts.save(tx, draft)
        await charge_request(turn, tx)
        await turn.app.request(tx, DRAFT, draft.key, turn.scope)
        if draft.mentioned:
            await _show_sign(turn, tx, draft)
        else:
            await working_notes.put(tx, draft.key, post_in(turn, turn.interaction.place))
    if stored or not draft.mentioned:
        await turn.tell(phrase("method.drafting"))


async def _show_sign(turn: Turn, tx: Transaction, draft: PlanDraft) -> None:
    if await working_notes.get(tx, Delivery, draft.key) is None:
        await working_notes.put(tx, draft.key, post_in(turn, turn.interaction.place))
    await turn.app.request(tx, DRAW_DRAFT, draft.key, turn.scope)


async def _document_in(turn: Turn, message: Said) -> str:
    """The attached document. A message's own text counts only if it has none, or is a plan."""
    upload = next((each for each in message.uploads if _is_document(each)), None)
    if upload is None and (not message.uploads or is_our_notation(message.text)):
        return message.text
    return await _text_of(turn, upload or message.uploads[0], message)


def _is_document(upload: Upload) -> bool:
    return PurePath(upload.name).suffix.lower() in _SUFFIXES


async def _text_of(turn: Turn, upload: Upload, message: Said | None = None) -> str:
    if not _is_document(upload):
        raise Refusal(phrase("method.wrong_file", name=upload.name[:100]))
    limit_bytes(upload.size)
    return turn.mask(decode(await upload.read()), message)
