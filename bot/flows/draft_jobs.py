"""The two jobs of a draft: one asks the model, the other shows the author what came of it."""

from bot.flows.courier import Delivery, apologise, courier_for
from bot.flows.manuscripts import check
from bot.flows.routes import JobRoute, Routes
from bot.flows.services import Services
from bot.flows.spending import charge_tokens
from bot.views.manuscript import draft_card, thread_card
from bot.views.words import Words
from core.ledger import manuscripts, working_notes
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.drafting import NoDraft, draft_plan, map_document
from core.method.manuscript import Manuscript, Stage
from core.method.writing import to_fields

DRAFT = "draft"
DRAW_DRAFT = "draw-draft"


async def _draft(app: Services, key: str) -> None:
    if (manuscript := await _load(app, key)) is None or not manuscript.awaits_model:
        return
    write = draft_plan if manuscript.stage is Stage.DRAFTING else map_document
    try:
        drafted = await write(manuscript.source, manuscript.language, app.council.models.shared)
    except Refusal as refusal:
        tokens = refusal.tokens if isinstance(refusal, NoDraft) else 0
        await _store(app, manuscript.but(error=refusal.reason), tokens)
        return
    fields = to_fields(drafted.checked.draft, manuscript.language)
    written = manuscript.written(fields, manuscript.language).but(guesses=drafted.guesses)
    await _store(app, written, drafted.tokens)


async def _abandon(app: Services, key: str) -> None:
    if manuscript := await _load(app, key):
        await _store(app, manuscript.but(error=phrase("note.gave_up")))


async def _store(app: Services, result: Manuscript, tokens: int = 0) -> None:
    async def save(tx: Transaction) -> None:
        await charge_tokens(app, tx, tokens)
        stored = await manuscripts.get(tx, result.key, lock=True)
        if stored and stored.awaits_model:  # the author may have discarded it meanwhile
            await manuscripts.save(tx, result)
        await app.request(tx, DRAW_DRAFT, result.key, result.scope)

    await app.ledger.insist(save)


async def _draw(app: Services, key: str) -> None:
    async with app.ledger.read() as tx:
        manuscript = await manuscripts.get(tx, key)
        delivery = await working_notes.get(tx, Delivery, key)
    if manuscript is None or delivery is None:
        return
    words = Words(manuscript.language)
    async with courier_for(app, key, delivery) as courier:
        if manuscript.mentioned:
            result = None if manuscript.awaits_model else "result"
            await courier.show(thread_card(manuscript, words), result)
        elif manuscript.is_open and not manuscript.awaits_model:
            await courier.tell_once(
                "result", draft_card(manuscript, await check(manuscript), words)
            )


async def _point_to_draft(app: Services, key: str) -> None:
    if manuscript := await _load(app, key):
        await apologise(app, key, thread_card(manuscript, Words(manuscript.language)))


async def _load(app: Services, key: str) -> Manuscript | None:
    async with app.ledger.read() as tx:
        return await manuscripts.get(tx, key)


routes = Routes(
    jobs={
        DRAFT: JobRoute(_draft, give_up=_abandon, uses_model=True),
        DRAW_DRAFT: JobRoute(_draw, give_up=_point_to_draft),
    }
)
