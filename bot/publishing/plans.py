"""The only writer of a plan's card and thread."""

from bot.publishing import plan_notices
from bot.publishing.location import CardLocation, ChatCaller, adopt_clicked, location_for
from bot.publishing.publisher import (
    CardPublisher,
    Publishing,
    publisher_for,
    send_unfinished,
)
from bot.publishing.votes import DRAW_PLAN, post_answers, post_reasons
from bot.views.plans.card import plan_card
from bot.views.plans.thread import (
    overrule_notice,
    plan_file,
    progress_notice,
    revision_notice,
    sign_off_notice,
)
from bot.views.words import Words, excerpt
from core.council.decision import State
from core.jobs.queue import JobKind
from core.ledger import plans, working_notes
from core.ledger.database import Transaction
from core.logs import log_as
from core.method.changes import changes
from core.method.progress import Progress
from core.method.review import PostedPlan
from core.service.events import (
    PlanChanged,
)
from core.service.plans.posted import PlanState, state_of


async def on_change(app: Publishing, tx: Transaction, event: PlanChanged) -> None:
    plan, before, caller = event.plan, event.before, event.caller
    if before is None:
        await working_notes.put(tx, plan.key, location_for(caller, plan.language))
    elif isinstance(caller, ChatCaller):
        told = (
            *map(_file_step, range(1, before.revision + 1)),
            *map(_sign_off_step, range(len(before.sign_offs))),
            *(_overrule_step(index) for index, each in enumerate(before.sign_offs) if each.lifted),
            *map(_evidence_step, before.progress.values()),
        )
        await adopt_clicked(tx, caller, plan.key, *told, _review_step(before))
    await plan_notices.store(tx, event)
    await app.context.request(tx, DRAW_PLAN, plan.key, plan.scope)


async def _draw(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        posted = await plans.get(tx, key)
        location = await working_notes.get(tx, CardLocation, key)
        if posted is None or location is None:
            return
        state, due = await state_of(tx, posted), await plan_notices.stored(tx, key)
    log_as(posted, posted.id)
    title = excerpt(f"{posted.id} {posted.goal}", 90)
    async with publisher_for(app, key, location) as publisher:
        if await publisher.show(plan_card(*state), _result_step(state)):
            await _fill_thread(publisher, state, title)
        if state.review:
            await post_answers(publisher, state.review, title)
        await plan_notices.send(publisher, state, due, title)


async def _fill_thread(publisher: CardPublisher, state: PlanState, title: str) -> None:
    posted, review, done = state.posted, state.review, publisher.location.done
    words = Words(posted.language)
    for number in range(1, posted.revision + 1):
        if _file_step(number) not in done:
            await _post_revision(publisher, posted, number, title)
    if review and review.state is State.DECIDED and _review_step(posted) not in done:
        await post_reasons(publisher, review, title, _review_step(posted))
    for index, sign_off in enumerate(posted.sign_offs):
        if sign_off.reason:
            await publisher.reply(_sign_off_step(index), sign_off_notice(sign_off, words), title)
        if act := sign_off.overruled:
            notice = overrule_notice(sign_off.person, act, words)
            await publisher.reply(_overrule_step(index), notice, title)
    for task_id, progress in posted.progress.items():
        if progress.evidence:
            notice = progress_notice(task_id, progress, words)
            await publisher.reply(_evidence_step(progress), notice, title)


async def _post_revision(
    publisher: CardPublisher, posted: PostedPlan, number: int, title: str
) -> None:
    async with publisher.app.context.ledger.read() as tx:
        revision = await plans.revision(tx, posted.key, number)
        previous = await plans.revision(tx, posted.key, number - 1) if number > 1 else None
    if previous:
        notice = revision_notice(
            revision, changes(previous.plan, revision.plan), Words(posted.language)
        )
        await publisher.reply(f"changes-{number}", notice, title)
    await publisher.attach(_file_step(number), plan_file(revision, posted.language), title)


async def _send_privately(app: Publishing, key: str) -> None:
    async with app.context.ledger.read() as tx:
        if (posted := await plans.get(tx, key)) is None:
            return
        state = await state_of(tx, posted)
    if result := _result_step(state):  # the card is drawn again when an open review closes
        sorry = Words(posted.language)("vote.could_not_finish", number=posted.id)
        await send_unfinished(app, key, plan_card(*state), sorry, f"apology-{result}")


def _result_step(state: PlanState) -> str | None:
    """Names this revision's review, unless it is still open."""
    if state.review and not state.review.closed:
        return None
    return f"result-{state.posted.revision}-{state.posted.review_key}"


def _file_step(revision: int) -> str:
    return f"file-{revision}"


def _sign_off_step(index: int) -> str:
    return f"objection-{index}"


def _overrule_step(index: int) -> str:
    return f"overruled-{index}"


def _evidence_step(progress: Progress) -> str:
    return f"evidence-{progress.at:%Y%m%d%H%M%S%f}"


def _review_step(posted: PostedPlan) -> str:
    return f"review-{posted.review_key}"


JOBS = {DRAW_PLAN: JobKind(_draw, give_up=_send_privately)}
