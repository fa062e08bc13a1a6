"""Looking plans up, and having their cards or reviews renewed."""

from bot.chat.cards import PAGE_SIZE, Card
from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.card import plan_card
from bot.views.plans.lists import plan_list, revision_list, task_list
from bot.views.plans.thread import plan_file

routes = Routes()


@routes.click("plan.review")
async def review_again(request: Request, seq: int, revision: int) -> None:
    await request.magi.reviews.again(request.caller, seq, revision)
    await request.tell("method.reviewing")


@routes.click("plan.refresh")
async def refresh(request: Request, seq: int) -> None:
    await request.interaction.replace(
        plan_card(*await request.magi.plans.find(request.caller, seq))
    )
    await request.magi.plans.refresh(request.caller, seq)


@routes.command(Command("method", "list", "command.method_list"))
async def list_plans(request: Request, _: Invoked) -> None:
    await turn_plan_list(request)


@routes.click("plan.list")
async def turn_plan_list(request: Request, page: int = 0) -> None:
    number = max(page, 1)
    found = await request.magi.plans.of_channel(
        request.caller, (number - 1) * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, viewer = len(found) > PAGE_SIZE, request.caller.person
    card = plan_list(found[:PAGE_SIZE], viewer, number, more, request.words)
    await _show_page(request, card, page)


@routes.click("plan.open")
async def open_plan(request: Request, seq: int) -> None:
    await request.interaction.tell(plan_card(*await request.magi.plans.find(request.caller, seq)))


@routes.click("plan.tasks")
async def list_tasks(request: Request, seq: int, page: int = 0) -> None:
    state = await request.magi.plans.find(request.caller, seq)
    await _show_page(request, task_list(state.posted, state.revision, page, request.words), page)


@routes.click("plan.revisions")
async def list_revisions(request: Request, seq: int, page: int = 0) -> None:
    state, number = await request.magi.plans.find(request.caller, seq), max(page, 1)
    newest_first = range(state.posted.revision, 0, -1)[(number - 1) * PAGE_SIZE :][:PAGE_SIZE]
    revisions = await request.magi.plans.revisions(state, *newest_first)
    await _show_page(request, revision_list(state.posted, revisions, number, request.words), page)


@routes.click("plan.file")
async def download(request: Request, seq: int, number: int) -> None:
    state = await request.magi.plans.find(request.caller, seq)
    [revision] = await request.magi.plans.revisions(state, number)
    file = plan_file(revision, request.caller.language)
    await request.send(file, "method.file_of", plan=state.posted.id, number=number)


async def _show_page(request: Request, card: Card, page: int) -> None:
    """A list opens as a new private message, and turning a page redraws that one."""
    await (request.turn_page(card) if page else request.interaction.tell(card))
