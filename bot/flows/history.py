"""A channel's past decisions: listing and opening them."""

import re

from bot.chat.cards import PAGE_SIZE, Card
from bot.chat.commands import Command, Option
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.flows.votes.follow_up import tell_details
from bot.views.history import PlanPage, history_card, record_buttons
from core.council.history import NO_FILTERS, SEARCH_LIMIT, Filters, Page
from core.council.team_notes import TurnedOut
from core.council.units import Verdict
from core.locales import Refusal, phrase
from core.service.history.typed_filters import filters_in
from core.service.stash import Stashed

routes = Routes()

_PLANS_AT_FIRST = 5
_PERSON_ID = re.compile(r"(?:<?@)?([UW](?=[A-Z]*[0-9])[A-Z0-9]+|[0-9]{5,})(?:\|[^>]*)?>?")

_FILTERS = (
    Option("words", "history.words", positional=True, max_length=SEARCH_LIMIT),
    Option("verdict", "history.verdict", "choice", choices=(*map(str.lower, Verdict),), named=True),
    Option("label", "history.label", max_length=SEARCH_LIMIT),
    Option("asker", "history.asker", "person"),
    Option("since", "history.since"),
    Option("until", "history.until"),
    Option("outcome", "history.outcome", "choice", choices=(*map(str, TurnedOut),), named=True),
)
_NUMBER = Option("number", "history.number", "number", positional=True, required=True)


class StashedSearch(Stashed):
    filters: Filters | None = None
    words: str = ""
    """All that the first release stored."""


@routes.command(Command("magi", "history", "history.command", _FILTERS))
async def history_command(request: Request, invoked: Invoked) -> None:
    filters = filters_in(invoked.options)
    await _open(request, filters.but(asker=filters.asker and await _asker(request, filters.asker)))


@routes.click("history.open")
async def open_history(request: Request) -> None:
    await _open(request, NO_FILTERS)


@routes.click("history.newer")
async def newer_page(request: Request, than: int, key: str = "") -> None:
    await _turn(request, than, key, newer=True)


@routes.click("history.older")
async def older_page(request: Request, than: int, key: str = "") -> None:
    await _turn(request, than, key, newer=False)


@routes.click("history.plans")
async def older_plans(request: Request, than: int, key: str = "") -> None:
    filters, no_decisions = await _stashed(request, key), Page([], has_newer=True, has_older=False)
    plans = await _plans(request, filters, PAGE_SIZE, than)
    await request.turn_page(await _card(request, no_decisions, plans, filters, key))


@routes.command(Command("magi", "show", "history.show_command", (_NUMBER,)))
async def show_command(request: Request, invoked: Invoked) -> None:
    await show(request, int(invoked.options["number"]))


@routes.click("history.show")
async def show(request: Request, seq: int) -> None:
    decision = await request.magi.history.show(request.caller, seq)
    await tell_details(request, decision, record_buttons(decision, request.words))


async def _open(request: Request, filters: Filters) -> None:
    magi, caller = request.magi, request.caller
    page, key = await magi.history.page(caller, filters, PAGE_SIZE), ""
    plans = await _plans(request, filters, _PLANS_AT_FIRST)
    if filters != NO_FILTERS and (page.has_older or plans.has_older):
        key = await magi.stash.put(caller, StashedSearch(filters=filters))
    await request.interaction.tell(await _card(request, page, plans, filters, key))


async def _turn(request: Request, than: int, key: str, *, newer: bool) -> None:
    filters = await _stashed(request, key)
    page = await request.magi.history.page(request.caller, filters, PAGE_SIZE, than, newer=newer)
    plans = PlanPage() if page.has_newer else await _plans(request, filters, _PLANS_AT_FIRST)
    await request.turn_page(await _card(request, page, plans, filters, key))


async def _plans(request: Request, filters: Filters, size: int, than: int = 0) -> PlanPage:
    found = await request.magi.history.plans(request.caller, filters, size + 1, than or None)
    return PlanPage(found[:size], has_older=len(found) > size)


async def _card(request: Request, page: Page, plans: PlanPage, filters: Filters, key: str) -> Card:
    links = await request.magi.history.links(*page.decisions, *plans.plans)
    return history_card(page, plans, links, filters, key, request.words)


async def _stashed(request: Request, key: str) -> Filters:
    if not key:
        return NO_FILTERS
    stashed = await request.magi.stash.get(request.caller, StashedSearch, key)
    return stashed.filters or Filters(words=stashed.words)


async def _asker(request: Request, given: str) -> str:
    """The id that was picked or typed, or that of the one person here who has this name."""
    if given.lower() == "me":
        return request.caller.person
    if id := _PERSON_ID.fullmatch(given):
        return id[1]
    names = await request.chat.names(await request.magi.history.askers(request.caller))
    meant = [person for person, name in names.items() if _letters(name) == _letters(given)]
    if len(meant) != 1:
        raise Refusal(phrase("history.which_asker", name=given[:80]))
    return meant[0]


def _letters(name: str) -> str:
    """A typed @ann.lee is Ann Lee."""
    return "".join(filter(str.isalnum, name.casefold())) or name.lstrip("@")
