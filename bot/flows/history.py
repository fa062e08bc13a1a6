"""A channel's past decisions: listing, opening, exporting and clearing them."""

from bot.chat.cards import PAGE_SIZE, Card, File
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.follow_up import tell_details
from bot.views.history import clear_question, history_card, record_buttons
from core.council.history import SEARCH_LIMIT, Clearing
from core.locales import phrase
from core.records import now
from core.service.errors import Conflict
from core.service.stash import Stashed

routes = Routes()

_WORDS = Option("words", "history.words", positional=True, max_length=SEARCH_LIMIT)
_NUMBER = Option("number", "history.number", "number", positional=True, required=True)
_FORMAT = Option("format", "history.format", "choice", positional=True, choices=("md", "jsonl"))


class StashedSearch(Stashed):
    words: str


class StashedClearing(Stashed):
    clearing: Clearing


@routes.command(Command("magi", "history", "history.command", (_WORDS,)))
async def history_command(request: Request, invoked: Invoked) -> None:
    await _open(request, search=" ".join(invoked.options.get("words", "").split()))


@routes.click("history.open")
async def open_history(request: Request) -> None:
    await _open(request, search="")


@routes.click("history.newer")
async def newer_page(request: Request, than: int, key: str = "") -> None:
    await _turn(request, than, key, newer=True)


@routes.click("history.older")
async def older_page(request: Request, than: int, key: str = "") -> None:
    await _turn(request, than, key, newer=False)


@routes.command(Command("magi", "show", "history.show_command", (_NUMBER,)))
async def show_command(request: Request, invoked: Invoked) -> None:
    await show(request, int(invoked.options["number"]))


@routes.click("history.show")
async def show(request: Request, seq: int) -> None:
    decision = await request.magi.history.show(request.caller, seq)
    await tell_details(request, decision, record_buttons(decision, request.words))


@routes.command(Command("magi", "export", "history.export_command", (_FORMAT,)))
async def export(request: Request, invoked: Invoked) -> None:
    suffix = invoked.options.get("format", "md")
    content, count = await request.magi.history.export(request.caller, readable=suffix == "md")
    notice = request.words.notice(phrase("history.exported", count=count))
    await request.interaction.tell(
        notice, File(f"magi-decisions-{now():%Y-%m-%d}.{suffix}", content)
    )


@routes.command(Command("magi", "clear", "history.clear_command"))
async def clear_command(request: Request, _: Invoked) -> None:
    await request.interaction.tell(await _ask_to_clear(request))


@routes.click("history.clear")
async def clear(request: Request, key: str) -> None:
    await request.magi.access.require_admin(request.caller)
    stashed = await request.magi.stash.get(request.caller, StashedClearing, key)
    try:
        count = await request.magi.history.clear(request.caller, stashed.clearing)
    except Conflict:
        await request.turn_page(await _ask_to_clear(request))
    else:
        code = "history.cleared" if count else "history.cleared_already"
        await request.turn_page(request.words.notice(phrase(code, count=count)))


@routes.click("history.keep")
async def cancel_clearing(request: Request, key: str) -> None:
    await request.magi.stash.remove(request.caller, key)
    await request.turn_page(request.words.notice(phrase("common.cancelled")))


async def _open(request: Request, search: str) -> None:
    page, key = await request.magi.history.page(request.caller, search, PAGE_SIZE), ""
    if search and page.has_older:
        key = await request.magi.stash.put(request.caller, StashedSearch(words=search))
    await request.interaction.tell(history_card(page, search, key, request.words))


async def _turn(request: Request, than: int, key: str, *, newer: bool) -> None:
    magi, caller = request.magi, request.caller
    search = key and (await magi.stash.get(caller, StashedSearch, key)).words
    page = await magi.history.page(caller, search, PAGE_SIZE, than, newer=newer)
    await request.turn_page(history_card(page, search, key, request.words))


async def _ask_to_clear(request: Request) -> Card:
    clearing = await request.magi.history.plan_clearing(request.caller)
    key = await request.magi.stash.put(request.caller, StashedClearing(clearing=clearing))
    return clear_question(clearing, key, request.words)
