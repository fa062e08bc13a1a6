"""The job that has the model write a draft, fill its gaps, or revise a plan."""

import asyncio

from core.conversations.drafting import Drafted, NoDraft, apply_fixes
from core.ledger import drafts
from core.ledger.database import Transaction
from core.llm.model import Model
from core.locales import Phrase, Refusal, phrase
from core.method.changes import changes
from core.method.plan_draft import PlanDraft, Stage
from core.method.writing import to_fields
from core.service.context import Context
from core.service.events import DraftChanged
from core.service.plans.plan_sources import suggest_with_model, write_with_model

DRAFT = "draft"


async def write_draft(context: Context, key: str) -> None:
    if (draft := await _awaiting(context, key)) is None:
        return
    try:
        write = _WRITERS.get(draft.stage, _written)
        result, tokens = await write(draft, context.models.shared)
    except Refusal as refusal:
        tokens = refusal.tokens if isinstance(refusal, NoDraft) else 0
        result = _failed(draft, refusal.reason)
    await _store(context, draft, result, tokens)


async def abandon_draft(context: Context, key: str) -> None:
    if draft := await _awaiting(context, key):
        await _store(context, draft, _failed(draft, phrase("note.gave_up")), 0)


async def _written(draft: PlanDraft, model: Model) -> tuple[PlanDraft, int]:
    drafted = await write_with_model(draft.stage, draft.source, draft.language, model)
    return await _holding(draft, drafted), drafted.tokens


async def _suggested(draft: PlanDraft, model: Model) -> tuple[PlanDraft, int]:
    result = await suggest_with_model(await asyncio.to_thread(draft.check), draft.language, model)
    return draft.written(result.fields, draft.language).but(
        suggestions=(*draft.suggestions, *result.suggestions),
        remarks=(*draft.remarks, *result.remarks),
        subject=None,  # the goal may be new
    ), result.tokens


async def _fixed(draft: PlanDraft, model: Model) -> tuple[PlanDraft, int]:
    checked = await asyncio.to_thread(draft.check)
    if checked.plan is None:
        raise Refusal(checked.problems[0].message)
    drafted = await apply_fixes(checked.plan, draft.source, draft.waived_by, model)
    changed = changes(checked.raw, drafted.checked.raw)
    if not changed:
        raise NoDraft(phrase("suggest.nothing_changed"), drafted.tokens)
    return (await _holding(draft, drafted)).but(changes=tuple(changed)), drafted.tokens


_WRITERS = {Stage.SUGGESTING: _suggested, Stage.FIXING: _fixed}


async def _holding(draft: PlanDraft, drafted: Drafted) -> PlanDraft:
    fields = await asyncio.to_thread(to_fields, drafted.checked.raw, draft.language)
    written = draft.written(fields, draft.language)
    return written.but(guesses=drafted.guesses, remarks=(*draft.remarks, *drafted.remarks))


def _failed(draft: PlanDraft, reason: Phrase) -> PlanDraft:
    """A draft that got no suggestions is still the author's, to mend or to ask about again."""
    if draft.stage is Stage.SUGGESTING:
        remark = phrase("suggest.failed", why=reason)
        return draft.but(stage=Stage.WRITING, remarks=(*draft.remarks, remark))
    return draft.but(error=reason)


async def _awaiting(context: Context, key: str) -> PlanDraft | None:
    async with context.ledger.read() as tx:
        draft = await drafts.get(tx, key)
    return draft if draft and draft.awaits_model else None


async def _store(context: Context, asked: PlanDraft, result: PlanDraft, tokens: int) -> None:
    async def save(tx: Transaction) -> None:
        await context.quotas.charge_tokens(tx, asked.scope, tokens)
        # The author may have discarded or replaced it meanwhile.
        if await drafts.get(tx, asked.key, lock=True) == asked:
            await drafts.save(tx, result)
            await context.events.emit(tx, DraftChanged(result))

    await context.ledger.insist(save)
