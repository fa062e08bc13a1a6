"""A channel's past decisions: listing, opening, exporting and clearing them."""

import asyncio
import logging

from bot.chat.cards import PAGE_SIZE, Card, File
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked
from bot.flows.follow_up import find_decision, tell_details
from bot.flows.forms import Stashed, stash, unstash
from bot.flows.private import turn_page
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.history import clear_question, history_card, record_buttons
from core.archive import markdown
from core.archive.entries import HIGHEST_NUMBER, closing_line, json_line
from core.council.decision import Decision
from core.council.history import Clearing
from core.ledger import history, working_notes
from core.ledger.history import SEARCH_LIMIT, Selection
from core.locales import Language, Refusal, phrase
from core.records import now, number_of

log = logging.getLogger(__name__)

routes = Routes()

EXPORT_LIMIT = 10_000_000
"""The bytes that every platform takes in one file."""

_WORDS = Option("words", "history.words", positional=True, max_length=SEARCH_LIMIT)
_NUMBER = Option("number", "history.number", "number", positional=True, required=True)
_FORMAT = Option("format", "history.format", "choice", positional=True, choices=("md", "jsonl"))


class StashedSearch(Stashed):
    words: str


class StashedClearing(Stashed):
    clearing: Clearing


@routes.command(Command("magi", "history", "history.command", (_WORDS,)))
async def history_command(turn: Turn, invoked: Invoked) -> None:
    await _open(turn, search=" ".join(invoked.options.get("words", "").split()))


@routes.click("history.open")
async def open_history(turn: Turn) -> None:
    await _open(turn, search="")


@routes.click("history.newer")
async def newer_page(turn: Turn, than: int, key: str = "") -> None:
    selection = await _selection(turn, key)
    async with turn.app.ledger.read() as tx:
        page = await history.newer(tx, selection, PAGE_SIZE, than)
    await turn_page(turn, history_card(page, selection.words, key, turn.words))


@routes.click("history.older")
async def older_page(turn: Turn, than: int, key: str = "") -> None:
    selection = await _selection(turn, key)
    async with turn.app.ledger.read() as tx:
        page = await history.older(tx, selection, PAGE_SIZE, than)
        if not page.decisions:  # they have been cleared since the button was drawn
            page = await history.older(tx, selection, PAGE_SIZE)
    await turn_page(turn, history_card(page, selection.words, key, turn.words))


@routes.command(Command("magi", "show", "history.show_command", (_NUMBER,)))
async def show_command(turn: Turn, invoked: Invoked) -> None:
    await show(turn, int(invoked.options["number"]))


@routes.click("history.show")
async def show(turn: Turn, seq: int) -> None:
    await turn.require_member()
    if not 0 < seq <= HIGHEST_NUMBER:
        raise Refusal(phrase("vote.not_found", number=number_of(seq)))
    decision = await find_decision(turn, seq)
    await tell_details(turn, decision, record_buttons(decision, turn.words))


@routes.command(Command("magi", "export", "history.export_command", (_FORMAT,)))
async def export(turn: Turn, invoked: Invoked) -> None:
    await turn.require_member()
    suffix = invoked.options.get("format", "md")
    content = bytearray(markdown.title(turn.language).encode() if suffix == "md" else b"")
    count = 0
    async for batch in history.batches(turn.app.ledger, Selection(turn.scope)):
        content += await asyncio.to_thread(_written, batch, suffix, turn.language)
        count += len(batch)
        if len(content) > EXPORT_LIMIT:
            raise Refusal(phrase("history.export_too_large", limit=EXPORT_LIMIT // 1_000_000))
    if not count:
        raise Refusal(phrase("history.empty"))
    if suffix != "md":
        content += closing_line(count).encode()
    file = File(f"magi-decisions-{now():%Y-%m-%d}.{suffix}", bytes(content))
    await turn.interaction.tell(turn.words.notice(phrase("history.exported", count=count)), file)


@routes.command(Command("magi", "clear", "history.clear_command"))
async def clear_command(turn: Turn, _: Invoked) -> None:
    await turn.require_admin()
    await turn.interaction.tell(await _ask_to_clear(turn))


@routes.click("history.clear")
async def clear(turn: Turn, key: str) -> None:
    await turn.require_admin()
    clearing = (await unstash(turn, StashedClearing, key)).clearing
    async with turn.app.ledger.read() as tx:
        covered = await history.count_covered(tx, turn.scope, clearing)
    if covered > clearing.count:  # an import has filled old numbers since the question
        await turn_page(turn, await _ask_to_clear(turn))
        return
    count = await history.clear(turn.app.ledger, turn.scope, clearing)
    log.info("%s cleared %d decisions of %s", turn.actor, count, turn.scope)
    code = "history.cleared" if count else "history.cleared_already"
    await turn_page(turn, turn.words.notice(phrase(code, count=count)))


@routes.click("history.keep")
async def keep(turn: Turn, key: str) -> None:
    await unstash(turn, StashedClearing, key)
    async with turn.app.ledger.write() as tx:
        await working_notes.remove(tx, StashedClearing, key)
    await turn_page(turn, turn.words.notice(phrase("common.cancelled")))


async def _open(turn: Turn, search: str) -> None:
    await turn.require_member()
    if len(search) > SEARCH_LIMIT:
        raise Refusal(phrase("history.search_too_long", limit=SEARCH_LIMIT))
    async with turn.app.ledger.read() as tx:
        page = await history.older(tx, Selection(turn.scope, search), PAGE_SIZE)
    key = ""
    if search and page.has_older:
        key = await stash(turn, StashedSearch(scope=turn.scope, person=turn.actor, words=search))
    await turn.interaction.tell(history_card(page, search, key, turn.words))


async def _ask_to_clear(turn: Turn) -> Card:
    async with turn.app.ledger.read() as tx:
        clearing = await history.plan_clearing(tx, turn.scope)
    if not clearing.count:
        raise Refusal(phrase("history.only_running" if clearing.spared else "history.empty"))
    key = await stash(turn, StashedClearing(scope=turn.scope, person=turn.actor, clearing=clearing))
    return clear_question(clearing, key, turn.words)


async def _selection(turn: Turn, key: str) -> Selection:
    await turn.require_member()
    return Selection(turn.scope, (await unstash(turn, StashedSearch, key)).words if key else "")


def _written(decisions: list[Decision], suffix: str, language: Language) -> bytes:
    if suffix == "md":
        return "".join(markdown.section(each, language) for each in decisions).encode()
    return "".join(map(json_line, decisions)).encode()
