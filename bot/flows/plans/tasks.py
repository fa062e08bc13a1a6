"""Updating a task of a posted plan."""

from collections.abc import Iterable
from zlib import crc32

from bot.chat.cards import Action
from bot.chat.events import Submitted
from bot.chat.forms import ids_in
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.card import STATUS_WORDS
from bot.views.plans.forms import task_form
from bot.views.words import excerpt
from core.locales import phrase
from core.method.plan import Status

routes = Routes()


@routes.click("plan.task")
async def open_task(request: Request, seq: int, revision: int, index: int) -> None:
    posted = (await request.magi.plans.find(request.caller, seq, revision)).posted
    task = await request.magi.tasks.find(request.caller, seq, revision, index)
    owners = _digest(posted.owners.get(task.id, ()))
    action = Action.of("plan.task", seq, revision, index, task.status, owners)
    await request.interaction.open(task_form(action, task, posted, request.words))


@routes.submit("plan.task")
async def update_task(
    request: Request,
    submitted: Submitted,
    seq: int,
    revision: int,
    index: int,
    seen: str,
    seen_owners: str = "",
) -> None:
    tasks, status = request.magi.tasks, Status(submitted.values["status"])
    task = (await tasks.find(request.caller, seq, revision, index)).but(status=Status(seen))
    posted = (await request.magi.plans.find(request.caller, seq)).posted
    form = task_form(submitted.action, task, posted, request.words)
    owners = ids_in(submitted.values["owners"]) if "owners" in submitted.values else None
    if owners is not None and _digest(owners) == seen_owners:
        owners = None  # a field that was left alone must not undo what someone has picked since
    async with form_errors(request, form, submitted, "evidence"):
        await tasks.update(request.caller, seq, task, status, submitted.values["evidence"], owners)
        now = phrase(STATUS_WORDS[status])
        await request.tell("method.task_updated", id=excerpt(task.id, 60), status=now)


def _digest(people: Iterable[str]) -> str:
    """A form's action is too short to hold their ids."""
    return f"{crc32(','.join(sorted(people)).encode()):x}"
