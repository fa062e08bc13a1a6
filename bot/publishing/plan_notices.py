"""Telling people what concerns them about a plan: once, by direct message or in its thread."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import ClassVar

from bot.chat.cards import Card
from bot.chat.ports import Undeliverable
from bot.chat.text import Mention, line
from bot.publishing.publisher import CardPublisher
from bot.views.plans.notices import notice_card
from core.ledger import plans, working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.method.notices import Notice, NoticeKind, notices
from core.method.owners import owners_among
from core.method.review import PostedPlan, Revision
from core.service.events import PlanChanged
from core.service.plans.posted import PlanState

_ABOUT_CHANGES = (NoticeKind.REVISED_FOR_OBJECTOR, NoticeKind.REVISED_FOR_APPROVER)


class PlanNotices(WorkingNote):
    """It grows only while its plan is locked. The card's location says which have been sent."""

    kind: ClassVar[str] = "plan-notices"

    notices: tuple[Notice, ...] = ()


async def stored(tx: Transaction, key: str) -> tuple[Notice, ...]:
    return (await working_notes.get(tx, PlanNotices, key) or PlanNotices()).notices


async def store(tx: Transaction, event: PlanChanged) -> None:
    posted = event.plan
    revision = await plans.revision(tx, posted.key, posted.revision)
    if new := notices(event.before, posted, revision.plan, event.caller.person):
        by_key = {each.key: each for each in (*await stored(tx, posted.key), *new)}
        await working_notes.put(tx, posted.key, PlanNotices(notices=tuple(by_key.values())))


async def send(
    publisher: CardPublisher, state: PlanState, due: tuple[Notice, ...], title: str
) -> None:
    """`due` was read together with `state`."""
    posted, card = state.posted, publisher.location.posted
    if not (unsent := [each for each in due if _step(each) not in publisher.location.done]):
        return
    url = await publisher.chat.link(card) if card else None
    for notice in unsent:
        if posted.withdrawn and notice.kind is not NoticeKind.WITHDRAWN:
            continue
        revision, previous = await _texts(publisher, state, notice)
        message = notice_card(notice, posted, revision, previous, url)
        for person in await _recipients(publisher, posted, notice):
            deliver = partial(_deliver, publisher, person, message, title)
            await publisher.once(_step(notice.but(to=person)), deliver, quietly=True)
        publisher.mark(_step(notice))


async def _deliver(publisher: CardPublisher, person: str, card: Card, title: str, key: str) -> None:
    try:
        await publisher.chat.notify(person, card)
    except Undeliverable:
        if publisher.location.posted is None:
            raise
        mention = replace(card, headline=line(Mention(person), " ", card.headline))
        await publisher.chat.post(await publisher.thread(title), mention, key=key)


async def _texts(
    publisher: CardPublisher, state: PlanState, notice: Notice
) -> tuple[Revision, Revision | None]:
    """The revision that the notice is about, and the one before if it tells what changed."""
    key, number = state.posted.key, notice.revision
    if number == state.posted.revision and notice.kind not in _ABOUT_CHANGES:
        return state.revision, None
    async with publisher.app.context.ledger.read() as tx:
        revision = await plans.revision(tx, key, number)
        if notice.kind not in _ABOUT_CHANGES:
            return revision, None
        return revision, await plans.revision(tx, key, number - 1)


async def _recipients(publisher: CardPublisher, posted: PostedPlan, notice: Notice) -> list[str]:
    """A plan's text can reach only those who have a part in the plan already."""
    if not notice.typed_owner:
        return [notice.to]
    return owners_among(notice.typed_owner, await publisher.chat.names(posted.people))


def _step(notice: Notice) -> str:
    """Short, since a platform tags a message with it, and a task's id can be long."""
    return f"notice-{hashlib.sha256(notice.key.encode()).hexdigest()[:12]}"
