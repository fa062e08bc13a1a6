"""Writing a plan in the form, and the buttons on a draft. Whatever is submitted is stored first."""

from dataclasses import replace

from bot.chat.cards import Button, Card, File, Style
from bot.chat.events import Submitted
from bot.chat.forms import fits_field
from bot.chat.text import Person, Strong, line
from bot.flows import plan_posting
from bot.flows.drafts import (
    blank_manuscript,
    check,
    hand_in,
    keep,
    manuscript_for,
    own_manuscript,
    reopened,
    show_draft,
    tell_all_problems,
    unfinished,
)
from bot.flows.plan_review import find_plan
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.plans.draft import draft_action, draft_card, inline_problems
from bot.views.plans.forms import plan_form
from bot.views.plans.lists import change_lines
from core.ledger import plans
from core.locales import Refusal, phrase
from core.method.changes import changes
from core.method.checking import Checked
from core.method.plan_draft import Base, PlanDraft, Stage
from core.method.writing import to_fields

routes = Routes()


async def start_writing(turn: Turn) -> None:
    """Open an empty form, unless there is an unfinished draft to offer first."""
    latest = next(iter(await unfinished(turn)), None)
    if latest is None:
        await open_blank_form(turn)
        return
    turn.language = latest.language
    card = draft_card(latest, await check(latest), turn.words)
    await turn.interaction.tell(
        Card(
            line(turn.words("method.unfinished")),
            (card.headline, *card.body),
            buttons=(*card.buttons, turn.words.button("method.new_plan", "plan.new")),
        )
    )


@routes.click("plan.new")
async def open_blank_form(turn: Turn) -> None:
    await _open_editor(turn, blank_manuscript(turn))


@routes.click("plan.edit")
async def edit(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> None:
    await _open_editor(turn, await own_manuscript(turn, key, seq, revision))


@routes.click("plan.revise")
async def revise(turn: Turn, seq: int, revision: int) -> None:
    plan = (await find_plan(turn, seq, revision)).revision.plan
    base = Base(seq=seq, revision=revision)
    fresh = blank_manuscript(turn).but(base=base, fields=to_fields(plan, turn.language))
    begun = (each for each in await unfinished(turn) if each.base and each.base.seq == seq)
    draft = next(begun, fresh)
    if draft.base == base:
        await _open_editor(turn, draft)
    else:
        await turn.interaction.tell(await _overtaken_card(turn, draft, await check(draft)))


async def _open_editor(turn: Turn, draft: PlanDraft) -> None:
    """A plan that is too long for the form is edited as a file, never cut."""
    words = turn.words
    if all(map(fits_field, draft.fields.values())):
        action = draft_action("plan.write", draft)
        await turn.interaction.open(plan_form(action, draft.fields, words))
        return
    upload = Button(words("method.upload"), draft_action("plan.upload", draft), Style.PRIMARY)
    await turn.interaction.tell(Card(line(words("method.edit_by_file"))), _file_of(draft))
    await turn.interaction.tell(words.notice(phrase("method.upload_when_ready"), upload))


@routes.submit("plan.write")
async def submit(
    turn: Turn, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    draft = await manuscript_for(turn, key, seq, revision)
    fields, posted = dict(submitted.values), draft.stage is Stage.POSTED
    if posted and fields == draft.fields:
        raise Refusal(phrase("method.posted_already"))
    turn.answer_in_language_of(fields["goal"])
    draft, checked = await hand_in(turn, reopened(turn, draft).written(fields, turn.language))
    if checked.plan is None:
        await _refuse(turn, draft, checked)
    elif posted:  # from a second copy of the form, so it may not be meant as another plan
        await show_draft(turn, draft, checked)
    else:
        await turn.interaction.tell(await _post(turn, draft, checked))


async def _refuse(turn: Turn, draft: PlanDraft, checked: Checked) -> None:
    card = draft_card(draft, checked, turn.words)
    await turn.interaction.refuse(inline_problems(checked.problems, turn.words), card)
    await tell_all_problems(turn, checked)


@routes.click("plan.post")
async def post(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> None:
    draft = await own_manuscript(turn, key, seq, revision)
    await turn.interaction.replace(await _post(turn, draft, await check(draft)))


async def _post(turn: Turn, draft: PlanDraft, checked: Checked) -> Card:
    """Return what to tell the author. If the plan was not posted, that is their draft again."""
    if checked.plan is None:
        return draft_card(draft, checked, turn.words)
    try:
        posted = await plan_posting.post(turn, draft, checked.plan, checked.waived)
    except plan_posting.Overtaken:
        return await _overtaken_card(turn, draft, checked)
    except plan_posting.Unchanged:
        await keep(turn, draft.but(stage=Stage.DISCARDED))
        return turn.words.notice(phrase("method.unchanged"))
    except Refusal as refusal:
        card = draft_card(draft, checked, turn.words)
        return replace(card, headline=line(turn.words.of(refusal.reason)))
    return turn.words.notice(phrase("method.posted", plan=posted.id, number=posted.revision))


async def _overtaken_card(turn: Turn, draft: PlanDraft, checked: Checked) -> Card:
    """Say what the other revision changed. The card's buttons now build on that revision."""
    assert draft.base
    words, state = turn.words, await find_plan(turn, draft.base.seq)
    async with turn.app.ledger.read() as tx:
        known = min(max(draft.base.revision, 1), state.posted.revision)
        old = await plans.revision(tx, state.posted.key, known)
    new = state.revision
    rebased = draft.but(base=draft.base.but(revision=new.number))
    return Card(
        words.line("method.overtaken", person=Person(new.writer), number=new.number),
        (
            line(Strong(words("method.their_changes"))),
            *change_lines(changes(old.plan, new.plan), words, most=15),
            line(words("method.overtaken_advice")),
        ),
        buttons=draft_card(rebased, checked, words).buttons,
    )


@routes.click("plan.draft")
async def open_draft(turn: Turn, key: str) -> None:
    draft = await own_manuscript(turn, key)
    await show_draft(turn, draft, await check(draft))


@routes.click("plan.draft-file")
async def download(turn: Turn, key: str) -> None:
    draft = await own_manuscript(turn, key)
    await turn.interaction.tell(turn.words.notice(phrase("method.your_draft")), _file_of(draft))


@routes.click("plan.discard")
async def discard(turn: Turn, key: str) -> None:
    await keep(turn, (await own_manuscript(turn, key)).but(stage=Stage.DISCARDED))
    await turn.interaction.replace(turn.words.notice(phrase("method.discarded")))


def _file_of(draft: PlanDraft) -> File:
    return File("plan.md", draft.as_text().encode())
