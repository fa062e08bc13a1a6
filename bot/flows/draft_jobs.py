"""The two jobs of a draft: one asks the model, the other shows the author what came of it."""

from bot.flows.courier import Delivery, apologise, courier_for
from bot.flows.drafts import check
from bot.flows.routes import JobRoute, Routes
from bot.flows.services import Services
from bot.flows.spending import charge_tokens
from bot.views.plans.draft import draft_card, thread_card
from bot.views.words import Words
from core.conversations.drafting import NoDraft, draft_plan, map_document
from core.ledger import drafts, working_notes
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.plan_draft import PlanDraft, Stage
from core.method.writing import to_fields

DRAFT = "draft"
DRAW_DRAFT = "draw-draft"


async def _draft(app: Services, key: str) -> None:
    if (draft := await _load(app, key)) is None or not draft.awaits_model:
        return
    write = draft_plan if draft.stage is Stage.DRAFTING else map_document
    try:
        drafted = await write(draft.source, draft.language, app.council.models.shared)
    except Refusal as refusal:
        tokens = refusal.tokens if isinstance(refusal, NoDraft) else 0
        await _store(app, draft.but(error=refusal.reason), tokens)
        return
    fields = to_fields(drafted.checked.raw, draft.language)
    written = draft.written(fields, draft.language).but(guesses=drafted.guesses)
    await _store(app, written, drafted.tokens)


async def _abandon(app: Services, key: str) -> None:
    if draft := await _load(app, key):
        await _store(app, draft.but(error=phrase("note.gave_up")))


async def _store(app: Services, result: PlanDraft, tokens: int = 0) -> None:
    async def save(tx: Transaction) -> None:
        await charge_tokens(app, tx, tokens)
        stored = await drafts.get(tx, result.key, lock=True)
        if stored and stored.awaits_model:  # the author may have discarded it meanwhile
            await drafts.save(tx, result)
        await app.request(tx, DRAW_DRAFT, result.key, result.scope)

    await app.ledger.insist(save)


async def _draw(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        draft = await drafts.get(tx, key)
        delivery = await working_notes.get(tx, Delivery, key)
    if draft is None or delivery is None:
        return
    words = Words(draft.language)
    async with courier_for(app, key, delivery) as courier:
        if draft.mentioned:
            result = None if draft.awaits_model else "result"
            await courier.show(thread_card(draft, words), result)
        elif draft.is_open and not draft.awaits_model:
            await courier.tell_once("result", draft_card(draft, await check(draft), words))


async def _point_to_draft(app: Services, key: str) -> None:
    if draft := await _load(app, key):
        await apologise(app, key, thread_card(draft, Words(draft.language)))


async def _load(app: Services, key: str) -> PlanDraft | None:
    async with app.ledger.read() as tx:
        return await drafts.get(tx, key)


routes = Routes(
    jobs={
        DRAFT: JobRoute(_draft, give_up=_abandon, uses_model=True),
        DRAW_DRAFT: JobRoute(_draw, give_up=_point_to_draft),
    }
)
