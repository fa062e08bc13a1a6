"""A channel's decisions as a file."""

from bot.chat.cards import File
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from core.locales import Refusal, phrase
from core.records import now

routes = Routes()

_FORMATS = ("md", "jsonl", "madr", "csv")
_OPTIONS = (
    Option("format", "history.format", "choice", positional=True, choices=_FORMATS),
    Option("number", "records.number", "number"),
)


@routes.command(Command("magi", "export", "history.export_command", _OPTIONS))
async def export(request: Request, invoked: Invoked) -> None:
    format, number = invoked.options.get("format"), invoked.options.get("number")
    if number is None:
        await send_export(request, format or "md")
    elif format in (None, "madr") and number.isdecimal() and len(number) < 20:
        await send_record(request, int(number))
    else:
        raise Refusal(phrase("records.number_misused"))


@routes.click("history.record")
async def send_record(request: Request, seq: int) -> None:
    record = await request.magi.exports.record(request.caller, seq)
    await request.send(File(record.name, record.text.encode()), "records.one", name=record.name)


async def send_export(request: Request, format: str) -> None:
    exports, caller = request.magi.exports, request.caller
    if format == "madr":
        content, count = await exports.zipped_records(caller)
    elif format == "csv":
        content, count = await exports.spreadsheet(caller)
    else:
        content, count = await exports.document(caller, readable=format == "md")
    name = f"magi-decisions-{now():%Y-%m-%d}.{'zip' if format == 'madr' else format}"
    await request.send(File(name, content), "history.exported", count=count)
