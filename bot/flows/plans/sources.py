"""`/method`, and the ways to a draft other than the form: a task, a file or a message."""

from pathlib import PurePath

from bot.chat.commands import Command, MessageAction, Option
from bot.chat.events import Invoked, Said, Submitted
from bot.flows.plans.writing import base_of, show_draft, start_writing
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.draft import draft_action
from bot.views.plans.forms import file_form
from core.locales import Refusal, phrase
from core.method.checking import decode, is_our_notation
from core.method.limits import limit_bytes
from core.records import new_key
from core.service.drafts import CheckedDraft
from core.service.upload import Upload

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
async def method(request: Request, invoked: Invoked) -> None:
    task = invoked.options.get("task", "").strip()
    if invoked.uploads and task:
        raise Refusal(phrase("method.task_or_file"))
    if invoked.uploads or task:
        text = await _text_of(request, invoked.uploads[0]) if invoked.uploads else task
        await _show(
            request, await request.magi.drafts.begin(request.caller, text, is_document=not task)
        )
    else:
        await start_writing(request)


@routes.command(Command("method", "mode", "command.method_mode", (_MODE,), typed_as_choice=True))
async def set_mode(request: Request, invoked: Invoked) -> None:
    on = invoked.options["mode"] == "on"
    await request.magi.channels.switch(request.caller, "method_mode", on)
    await request.tell("method.mode_on" if on else "method.mode_off")


@routes.command(Command("method", "file", "command.plan_file", typed_only=True))
async def ask_for_file(request: Request, _: Invoked) -> None:
    await open_upload(request, new_key())


@routes.click("plan.revise-file")
async def revise_by_file(request: Request, seq: int, revision: int) -> None:
    await open_upload(request, new_key(), seq, revision)


@routes.click("plan.upload")
async def open_upload(request: Request, key: str, seq: int = 0, revision: int = 0) -> None:
    draft = await request.magi.drafts.find_or_blank(request.caller, key, base_of(seq, revision))
    await request.interaction.open(file_form(draft_action("plan.upload", draft), request.words))


@routes.submit("plan.upload")
async def upload(
    request: Request, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    if not submitted.uploads:
        raise Refusal(phrase("method.no_file"))
    request.count_each_submit()
    text, base = await _text_of(request, submitted.uploads[0]), base_of(seq, revision)
    await _show(
        request,
        await request.magi.drafts.begin(request.caller, text, is_document=True, key=key, base=base),
    )


@routes.message_action(MessageAction("plan", "command.as_plan", "command.as_plan_description"))
async def review_message(request: Request, message: Said) -> None:
    text = await _document_in(request, message)
    await _show(request, await request.magi.drafts.begin(request.caller, text, is_document=True))


async def draft_in_thread(request: Request, message: Said) -> None:
    """Answer a mention with a public card that leads its author to the draft."""
    text, is_document = await _document_in(request, message), bool(message.uploads)
    await request.magi.drafts.begin(request.caller, text, is_document=is_document, mentioned=True)


@routes.click("plan.redraft")
async def redraft(request: Request, key: str) -> None:
    await _show(request, await request.magi.drafts.retry(request.caller, key))


async def _show(request: Request, result: CheckedDraft | None) -> None:
    await (show_draft(request, result) if result else request.tell("method.drafting"))


async def _document_in(request: Request, message: Said) -> str:
    """The attached document. A message's own text counts only if it has none, or is a plan."""
    upload = next((each for each in message.uploads if _is_document(each)), None)
    if upload is None and (not message.uploads or is_our_notation(message.text)):
        return message.text
    return await _text_of(request, upload or message.uploads[0], message)


def _is_document(upload: Upload) -> bool:
    return PurePath(upload.name).suffix.lower() in _SUFFIXES


async def _text_of(request: Request, upload: Upload, message: Said | None = None) -> str:
    if not _is_document(upload):
        raise Refusal(phrase("method.wrong_file", name=upload.name[:100]))
    limit_bytes(upload.size)
    text = decode(await upload.read())
    return request.mask(text, message) if message else text
