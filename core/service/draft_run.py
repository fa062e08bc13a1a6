"""The job that has the model write a draft."""

from core.conversations.drafting import NoDraft
from core.ledger import drafts
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.plan_draft import PlanDraft
from core.method.writing import to_fields
from core.service.context import Context
from core.service.events import DraftChanged
from core.service.plan_sources import write_with_model

DRAFT = "draft"


async def write_draft(context: Context, key: str) -> None:
    if (draft := await _awaiting(context, key)) is None:
        return
    try:
        model = context.models.shared
        drafted = await write_with_model(draft.stage, draft.source, draft.language, model)
    except Refusal as refusal:
        tokens = refusal.tokens if isinstance(refusal, NoDraft) else 0
        await _store(context, draft, draft.but(error=refusal.reason), tokens)
    else:
        written = draft.written(to_fields(drafted.checked.raw, draft.language), draft.language)
        await _store(context, draft, written.but(guesses=drafted.guesses), drafted.tokens)


async def abandon_draft(context: Context, key: str) -> None:
    if draft := await _awaiting(context, key):
        await _store(context, draft, draft.but(error=phrase("note.gave_up")), 0)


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
