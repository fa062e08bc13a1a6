"""The only writer of a plan's card and thread."""

from dataclasses import dataclass, replace

from bot.chat.cards import Card
from bot.chat.text import line
from bot.flows.courier import Courier, Delivery, adopt_clicked, apologise, courier_for
from bot.flows.routes import JobRoute, Routes
from bot.flows.services import Services
from bot.flows.turn import Turn
from bot.flows.vote_jobs import DRAW_PLAN, post_reasons
from bot.views.plans.card import plan_card
from bot.views.plans.lists import objection_notice, plan_file, progress_notice, revision_notice
from bot.views.words import Words, brief
from core.council.decision import Decision, State
from core.ledger import decisions, plans, working_notes
from core.ledger.database import Transaction
from core.logs import log_as
from core.method.changes import changes
from core.method.review import PostedPlan, Progress, Revision


@dataclass(frozen=True)
class PlanState:
    posted: PostedPlan
    revision: Revision
    review: Decision | None

    @property
    def card(self) -> Card:
        return plan_card(self.posted, self.revision, self.review)

    @property
    def result(self) -> str | None:
        """Names this revision's review, unless it is still open."""
        if self.review and not self.review.closed:
            return None
        return f"result-{self.posted.revision}-{self.posted.review_key}"


async def state_of(tx: Transaction, posted: PostedPlan) -> PlanState:
    review = await decisions.get(tx, posted.review_key) if posted.review_key else None
    return PlanState(posted, await plans.revision(tx, posted.key, posted.revision), review)


async def update_plan(turn: Turn, tx: Transaction, before: PostedPlan, after: PostedPlan) -> None:
    """Store a change to a locked plan, and have its card redrawn."""
    await plans.save(tx, after)
    told = (
        *map(_file_step, range(1, before.revision + 1)),
        *map(_objection_step, range(len(before.sign_offs))),
        *(_evidence_step(progress) for progress in before.progress.values()),
        _review_step(before),
    )
    await adopt_clicked(turn, tx, after.key, frozenset(told))
    await turn.app.request(tx, DRAW_PLAN, after.key, after.scope)


async def _draw(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        posted = await plans.get(tx, key)
        delivery = await working_notes.get(tx, Delivery, key)
        if posted is None or delivery is None:
            return
        state = await state_of(tx, posted)
    log_as(posted, posted.id)
    review, words = state.review, Words(posted.language)
    title = brief(f"{posted.id} {posted.goal}", 90)
    async with courier_for(app, key, delivery) as courier:
        if not await courier.show(state.card, state.result):
            return
        for number in range(1, posted.revision + 1):
            if _file_step(number) not in delivery.done:
                await _post_revision(courier, posted, number, title)
        if review and review.state is State.DECIDED and _review_step(posted) not in delivery.done:
            await post_reasons(courier, review, title, _review_step(posted))
        for index, sign_off in enumerate(posted.sign_offs):
            if not sign_off.approves:
                await courier.reply(
                    _objection_step(index), objection_notice(sign_off, words), title
                )
        for task_id, progress in posted.progress.items():
            if progress.evidence:
                notice = progress_notice(task_id, progress, words)
                await courier.reply(_evidence_step(progress), notice, title)


async def _post_revision(courier: Courier, posted: PostedPlan, number: int, title: str) -> None:
    async with courier.app.ledger.read() as tx:
        revision = await plans.revision(tx, posted.key, number)
        previous = await plans.revision(tx, posted.key, number - 1) if number > 1 else None
    if previous:
        notice = revision_notice(
            revision, changes(previous.plan, revision.plan), Words(posted.language)
        )
        await courier.reply(f"changes-{number}", notice, title)
    await courier.attach(_file_step(number), plan_file(revision, posted.language), title)


async def _send_privately(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        if (posted := await plans.get(tx, key)) is None:
            return
        state = await state_of(tx, posted)
    if state.result:  # the card is drawn again when an open review closes
        card, sorry = state.card, Words(posted.language)("vote.could_not_finish", number=posted.id)
        card = replace(card, body=(*card.body, line(sorry)))
        await apologise(app, key, card, once=f"apology-{state.result}")


def _file_step(revision: int) -> str:
    return f"file-{revision}"


def _objection_step(index: int) -> str:
    return f"objection-{index}"


def _evidence_step(progress: Progress) -> str:
    return f"evidence-{progress.at:%Y%m%d%H%M%S%f}"


def _review_step(posted: PostedPlan) -> str:
    return f"review-{posted.review_key}"


routes = Routes(jobs={DRAW_PLAN: JobRoute(_draw, give_up=_send_privately)})
