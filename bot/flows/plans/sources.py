"""`/method`, and the ways to a draft other than the form: a task, a file or a message."""

from collections.abc import Sequence

from bot.chat.commands import Command, MessageAction, Option
from bot.chat.events import Invoked, Said, Submitted
from bot.flows.plans.writing import base_of, show_draft, start_writing
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.draft import draft_action
from bot.views.plans.forms import file_form
from core.locales import Phrase, Refusal, phrase
from core.method.plan_draft import Base
from core.records import new_key
from core.service.plans.drafts import CheckedDraft
from core.service.plans.files import document_in, first_document
from core.service.upload import Upload

routes = Routes()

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
    if invoked.uploads:
        await _show(request, await _begin_with_file(request, invoked.uploads))
    elif task:
        await _show(
            request, await request.magi.drafts.begin(request.caller, task, is_document=False)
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
    await _show(
        request, await _begin_with_file(request, submitted.uploads, key, base_of(seq, revision))
    )


@routes.message_action(MessageAction("plan", "command.as_plan", "command.as_plan_description"))
async def review_message(request: Request, message: Said) -> None:
    text, unread = await _document_in(request, message)
    await _show(
        request,
        await request.magi.drafts.begin(request.caller, text, is_document=True, unread=unread),
    )


async def draft_in_thread(request: Request, message: Said) -> None:
    """Answer a mention with a public card that leads its author to the draft."""
    text, unread = await _document_in(request, message)
    await request.magi.drafts.begin(
        request.caller, text, is_document=bool(message.uploads), mentioned=True, unread=unread
    )


@routes.click("plan.suggest")
async def suggest(request: Request, key: str) -> None:
    await request.magi.drafts.suggest(request.caller, key)
    await request.tell("suggest.working")


@routes.click("plan.apply-fixes")
async def apply_fixes(request: Request, seq: int, revision: int) -> None:
    await request.magi.drafts.apply_fixes(request.caller, Base(seq=seq, revision=revision))
    await request.tell("method.drafting")


@routes.click("plan.redraft")
async def redraft(request: Request, key: str) -> None:
    await _show(request, await request.magi.drafts.retry(request.caller, key))


async def _show(request: Request, result: CheckedDraft | None) -> None:
    await (show_draft(request, result) if result else request.tell("method.drafting"))


async def _begin_with_file(
    request: Request, uploads: Sequence[Upload], key: str | None = None, base: Base | None = None
) -> CheckedDraft | None:
    text, unread = await first_document(uploads)
    return await request.magi.drafts.begin(
        request.caller, text, is_document=True, key=key, base=base, unread=unread
    )


async def _document_in(request: Request, message: Said) -> tuple[str, list[Phrase]]:
    return await document_in(request.caller, message.text, message.uploads, message.person)
