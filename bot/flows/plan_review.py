"""The buttons on a plan's card: signing off, working through the tasks, and looking things up."""

from bot.chat.cards import PAGE_SIZE, Action, Card
from bot.chat.commands import Command
from bot.chat.events import Invoked, Submitted
from bot.chat.text import line
from bot.flows.forms import filled_in, keeping
from bot.flows.plan_jobs import PlanState, state_of, update_plan
from bot.flows.private import turn_page
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.flows.vote import convene
from bot.views.plans.card import STATUS_WORDS
from bot.views.plans.forms import objection_form, task_form
from bot.views.plans.lists import plan_file, plan_list, revision_list, task_list
from bot.views.words import brief
from core.council import new_decisions
from core.ledger import plans
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.plan import Status, Task
from core.method.review import FINISHED, Progress, Revision, SignOff, review_motion
from core.records import number_of

routes = Routes()


async def locked_plan(
    turn: Turn, tx: Transaction, seq: int, revision: int | None = None
) -> PlanState:
    """A plan of this channel. With a revision, only while that is the current one."""
    posted = await plans.numbered(tx, turn.scope, seq, lock=True)
    if posted is None:
        raise Refusal(phrase("method.not_found", number=number_of(seq)))
    turn.language = posted.language
    if revision not in (None, posted.revision):
        raise Refusal(phrase("method.outdated", current=posted.revision))
    return await state_of(tx, posted)


async def find_plan(turn: Turn, seq: int, revision: int | None = None) -> PlanState:
    """A plan that the actor may work with: members with any, outsiders with their own."""
    async with turn.app.ledger.read() as tx:
        state = await locked_plan(turn, tx, seq, revision)
    if state.posted.author != turn.actor:
        await turn.require_member()
    return state


@routes.click("plan.approve")
async def approve(turn: Turn, seq: int, revision: int) -> None:
    await _sign(turn, seq, SignOff(revision=revision, person=turn.actor, approves=True))


@routes.click("plan.object")
async def open_objection(turn: Turn, seq: int, revision: int) -> None:
    _check_not_writer(turn, await find_plan(turn, seq, revision))
    await turn.interaction.open(objection_form(Action.of("plan.object", seq, revision), turn.words))


@routes.submit("plan.object")
async def request_changes(turn: Turn, submitted: Submitted, seq: int, revision: int) -> None:
    async with keeping(turn, objection_form(submitted.action, turn.words), submitted, "reason"):
        reason = filled_in(submitted, "reason")
        await _sign(
            turn, seq, SignOff(revision=revision, person=turn.actor, approves=False, reason=reason)
        )


async def _sign(turn: Turn, seq: int, sign_off: SignOff) -> None:
    await turn.require_member()
    async with turn.app.ledger.write() as tx:
        state = await locked_plan(turn, tx, seq, sign_off.revision)
        _check_not_writer(turn, state)
        await update_plan(turn, tx, state.posted, state.posted.signed(sign_off))
    code = "method.you_approved" if sign_off.approves else "method.you_objected"
    await turn.tell(phrase(code, plan=state.posted.number, number=sign_off.revision))


def _check_not_writer(turn: Turn, state: PlanState) -> None:
    if state.revision.writer == turn.actor:
        raise Refusal(phrase("method.own_revision"))


@routes.click("plan.review")
async def review_again(turn: Turn, seq: int, revision: int) -> None:
    """Ask the units that failed, or all three where the plan has no review."""
    await find_plan(turn, seq, revision)
    async with turn.app.ledger.write() as tx:
        state = await locked_plan(turn, tx, seq, revision)
        posted, review = state.posted, state.review
        if review is None:
            motion = review_motion(state.revision, turn.scope, turn.actor, posted.language)
        elif review.closed and review.failed_units:
            motion = new_decisions.retry(review, turn.actor)
        else:
            raise Refusal(phrase("method.reviewed_already"))
        await convene(turn, tx, motion, turn.delivery)
        await update_plan(turn, tx, posted, posted.but(review_key=motion.key, unreviewed=None))
    await turn.tell(phrase("method.reviewing"))


@routes.click("plan.task")
async def open_task(turn: Turn, seq: int, revision: int, index: int) -> None:
    state = await find_plan(turn, seq, revision)
    task = _task_at(state.revision.but(plan=state.posted.with_progress(state.revision.plan)), index)
    action = Action.of("plan.task", seq, revision, index, task.status)
    await turn.interaction.open(
        task_form(action, task, state.posted.progress.get(task.id), turn.words)
    )


@routes.submit("plan.task")
async def update_task(
    turn: Turn, submitted: Submitted, seq: int, revision: int, index: int, seen: str
) -> None:
    """A revision posted while the form was open does no harm, since progress goes by task id."""
    task = _task_at(await _revision(turn, await find_plan(turn, seq), revision), index)
    form = task_form(submitted.action, task, None, turn.words)
    async with keeping(turn, form, submitted, "evidence"):
        status, evidence = Status(submitted.values["status"]), submitted.values["evidence"].strip()
        if status is Status.COMPLETED and not evidence:
            raise Refusal(phrase("method.needs_evidence"))
        async with turn.app.ledger.write() as tx:
            state = await locked_plan(turn, tx, seq)
            _check_unchanged(state, task, seen)
            progress = Progress(status=status, evidence=evidence, by=turn.actor)
            await update_plan(turn, tx, state.posted, state.posted.advanced(task.id, progress))
        now = phrase(STATUS_WORDS[status])
        await turn.tell(phrase("method.task_updated", id=brief(task.id, 60), status=now))


def _check_unchanged(state: PlanState, task: Task, seen: str) -> None:
    """A form that was open while someone else finished the task must not undo their work."""
    tasks = state.posted.with_progress(state.revision.plan).tasks
    if (current := next((each for each in tasks if each.id == task.id), None)) is None:
        raise Refusal(phrase("method.no_such_task"))
    if current.status != seen and current.status in FINISHED:
        raise Refusal(phrase("method.task_moved", status=phrase(STATUS_WORDS[current.status])))


def _task_at(revision: Revision, index: int) -> Task:
    if index >= len(revision.plan.tasks):
        raise Refusal(phrase("method.no_such_task"))
    return revision.plan.tasks[index]


async def _revision(turn: Turn, state: PlanState, number: int) -> Revision:
    if not 1 <= number <= state.posted.revision:
        raise Refusal(phrase("bot.unknown_action"))
    async with turn.app.ledger.read() as tx:
        return await plans.revision(tx, state.posted.key, number)


@routes.click("plan.refresh")
async def refresh(turn: Turn, seq: int) -> None:
    await turn.interaction.replace((await find_plan(turn, seq)).card)
    async with turn.app.ledger.write() as tx:
        posted = (await locked_plan(turn, tx, seq)).posted
        await update_plan(turn, tx, posted, posted)


@routes.command(Command("method", "list", "command.method_list"))
async def list_plans(turn: Turn, _: Invoked) -> None:
    await turn_plan_list(turn)


@routes.click("plan.list")
async def turn_plan_list(turn: Turn, page: int = 0) -> None:
    await turn.require_member()
    number = max(page, 1)
    async with turn.app.ledger.read() as tx:
        found = await plans.of_channel(tx, turn.scope, (number - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    await _show_page(
        turn, plan_list(found[:PAGE_SIZE], number, len(found) > PAGE_SIZE, turn.words), page
    )


@routes.click("plan.open")
async def open_plan(turn: Turn, seq: int) -> None:
    await turn.interaction.tell((await find_plan(turn, seq)).card)


@routes.click("plan.tasks")
async def list_tasks(turn: Turn, seq: int, page: int = 0) -> None:
    state = await find_plan(turn, seq)
    await _show_page(turn, task_list(state.posted, state.revision, page, turn.words), page)


@routes.click("plan.revisions")
async def list_revisions(turn: Turn, seq: int, page: int = 0) -> None:
    state, number = await find_plan(turn, seq), max(page, 1)
    newest_first = range(state.posted.revision, 0, -1)[(number - 1) * PAGE_SIZE :][:PAGE_SIZE]
    revisions = [await _revision(turn, state, each) for each in newest_first]
    await _show_page(turn, revision_list(state.posted, revisions, number, turn.words), page)


@routes.click("plan.file")
async def download(turn: Turn, seq: int, number: int) -> None:
    state = await find_plan(turn, seq)
    file = plan_file(await _revision(turn, state, number), turn.language)
    caption = turn.words("method.file_of", plan=state.posted.id, number=number)
    await turn.interaction.tell(Card(line(caption)), file)


async def _show_page(turn: Turn, card: Card, page: int) -> None:
    """A list opens as a new private message, and turning a page redraws that one."""
    await (turn_page(turn, card) if page else turn.interaction.tell(card))
