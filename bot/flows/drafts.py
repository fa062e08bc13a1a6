"""Finding, storing and showing the actor's own unposted plans."""

import asyncio
import hashlib

from bot.flows.plan_review import find_plan
from bot.flows.turn import Turn
from bot.views.plans.draft import draft_card, problem_report
from core.ledger import drafts
from core.ledger.database import Duplicate
from core.locales import Refusal, phrase
from core.method.checking import Checked
from core.method.plan_draft import Base, PlanDraft, Stage
from core.records import new_key


def blank_manuscript(turn: Turn, key: str | None = None) -> PlanDraft:
    return PlanDraft(
        **turn.scope.model_dump(), key=key or new_key(), author=turn.actor, language=turn.language
    )


def delivered_manuscript(turn: Turn) -> PlanDraft:
    """A new manuscript whose key is the same if the event is delivered again."""
    return blank_manuscript(turn, hashlib.sha256(turn.delivery.encode()).hexdigest()[:32])


def reopened(turn: Turn, draft: PlanDraft) -> PlanDraft:
    """What is handed in for a manuscript that has been posted becomes a new one."""
    posted = draft.stage is Stage.POSTED
    return draft.but(key=delivered_manuscript(turn).key) if posted else draft


async def own_manuscript(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> PlanDraft:
    """The actor's stored manuscript, while it is still open."""
    draft = await _stored(turn, key)
    if draft is None or draft.stage is Stage.DISCARDED:
        raise Refusal(phrase("method.draft_gone"))
    if draft.stage is Stage.POSTED:
        raise Refusal(phrase("method.posted_already"))
    return await _revising(turn, draft, seq, revision)


async def manuscript_for(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> PlanDraft:
    """The manuscript that a form belongs to. It is not stored until the form is submitted."""
    draft = await _stored(turn, key) or blank_manuscript(turn, key)
    return await _revising(turn, draft, seq, revision)


async def _revising(turn: Turn, draft: PlanDraft, seq: int, revision: int) -> PlanDraft:
    if not seq:
        return draft
    current = (await find_plan(turn, seq)).revision
    return draft.but(
        base=Base(seq=seq, revision=revision),
        waived_by=draft.waived_by | {each.text: each.by for each in current.waived},
    )


async def _stored(turn: Turn, key: str) -> PlanDraft | None:
    async with turn.app.ledger.read() as tx:
        draft = await drafts.get(tx, key)
    if draft is None:
        return None
    if draft.author != turn.actor:
        raise Refusal(phrase("method.not_your_draft"))
    turn.language = draft.language
    if draft.scope != turn.scope:  # a slow draft may have been sent by direct message
        raise Refusal(phrase("method.draft_elsewhere", command=turn.app.settings.method_command))
    return draft


async def keep(turn: Turn, draft: PlanDraft) -> None:
    async with turn.app.ledger.write() as tx:
        await drafts.save(tx, draft)


async def unfinished(turn: Turn) -> list[PlanDraft]:
    async with turn.app.ledger.read() as tx:
        return await drafts.unfinished(tx, turn.scope, turn.actor)


async def check(draft: PlanDraft) -> Checked:
    """In a thread, since a large file of junk takes seconds and acknowledgements cannot wait."""
    return await asyncio.to_thread(draft.check)


async def hand_in(turn: Turn, draft: PlanDraft) -> tuple[PlanDraft, Checked]:
    """Check and store what the actor submitted. Raises Duplicate for a repeated delivery."""
    draft, checked = await asyncio.to_thread(draft.judged, turn.delivery)
    async with turn.app.ledger.write() as tx:
        stored = await drafts.get(tx, draft.key, lock=True)
        if stored and stored.delivery == turn.delivery:
            raise Duplicate
        await drafts.save(tx, draft)
    return draft, checked


async def show_draft(turn: Turn, draft: PlanDraft, checked: Checked) -> None:
    await turn.interaction.tell(draft_card(draft, checked, turn.words))
    if draft.stage is Stage.WRITING:
        await tell_all_problems(turn, checked)


async def tell_all_problems(turn: Turn, checked: Checked) -> None:
    """Send the problems as a file, if there are more than a card or a form can show."""
    if report := problem_report(checked.problems, turn.words):
        notice = turn.words.notice(phrase("method.all_problems", count=len(checked.problems)))
        await turn.interaction.tell(notice, report)
