"""Writing a plan in the form, and the buttons on a draft. Whatever is submitted is stored first."""

from dataclasses import replace

from bot.chat.cards import Button, Card, File, Style
from bot.chat.events import Submitted
from bot.chat.forms import fits_field
from bot.chat.text import Person, Strong, line
from bot.flows import plan_posting
from bot.flows.manuscripts import (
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
from bot.views.manuscript import draft_card, inline_problems, manuscript_action
from bot.views.plan_forms import plan_form
from bot.views.plan_lists import change_lines
from core.ledger import plans
from core.locales import Refusal, phrase
from core.method.changes import changes
from core.method.checking import Checked
from core.method.manuscript import Base, Manuscript, Stage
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
    manuscript = next(begun, fresh)
    if manuscript.base == base:
        await _open_editor(turn, manuscript)
    else:
        await turn.interaction.tell(
            await _overtaken_card(turn, manuscript, await check(manuscript))
        )


async def _open_editor(turn: Turn, manuscript: Manuscript) -> None:
    """A plan that is too long for the form is edited as a file, never cut."""
    words = turn.words
    if all(map(fits_field, manuscript.fields.values())):
        action = manuscript_action("plan.write", manuscript)
        await turn.interaction.open(plan_form(action, manuscript.fields, words))
        return
    upload = Button(
        words("method.upload"), manuscript_action("plan.upload", manuscript), Style.PRIMARY
    )
    await turn.interaction.tell(Card(line(words("method.edit_by_file"))), _file_of(manuscript))
    await turn.interaction.tell(words.notice(phrase("method.upload_when_ready"), upload))


@routes.submit("plan.write")
async def submit(
    turn: Turn, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    manuscript = await manuscript_for(turn, key, seq, revision)
    fields, posted = dict(submitted.values), manuscript.stage is Stage.POSTED
    if posted and fields == manuscript.fields:
        raise Refusal(phrase("method.posted_already"))
    turn.answer_in_language_of(fields["goal"])
    manuscript, checked = await hand_in(
        turn, reopened(turn, manuscript).written(fields, turn.language)
    )
    if checked.plan is None:
        await _refuse(turn, manuscript, checked)
    elif posted:  # from a second copy of the form, so it may not be meant as another plan
        await show_draft(turn, manuscript, checked)
    else:
        await turn.interaction.tell(await _post(turn, manuscript, checked))


async def _refuse(turn: Turn, manuscript: Manuscript, checked: Checked) -> None:
    card = draft_card(manuscript, checked, turn.words)
    await turn.interaction.refuse(inline_problems(checked.problems, turn.words), card)
    await tell_all_problems(turn, checked)


@routes.click("plan.post")
async def post(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> None:
    manuscript = await own_manuscript(turn, key, seq, revision)
    await turn.interaction.replace(await _post(turn, manuscript, await check(manuscript)))


async def _post(turn: Turn, manuscript: Manuscript, checked: Checked) -> Card:
    """Return what to tell the author. If the plan was not posted, that is their draft again."""
    if checked.plan is None:
        return draft_card(manuscript, checked, turn.words)
    try:
        posted = await plan_posting.post(turn, manuscript, checked.plan, checked.kept)
    except plan_posting.Overtaken:
        return await _overtaken_card(turn, manuscript, checked)
    except plan_posting.Unchanged:
        await keep(turn, manuscript.but(stage=Stage.DISCARDED))
        return turn.words.notice(phrase("method.unchanged"))
    except Refusal as refusal:
        card = draft_card(manuscript, checked, turn.words)
        return replace(card, headline=line(turn.words.of(refusal.reason)))
    return turn.words.notice(phrase("method.posted", plan=posted.id, number=posted.revision))


async def _overtaken_card(turn: Turn, manuscript: Manuscript, checked: Checked) -> Card:
    """Say what the other revision changed. The card's buttons now build on that revision."""
    assert manuscript.base
    words, state = turn.words, await find_plan(turn, manuscript.base.seq)
    async with turn.app.ledger.read() as tx:
        known = min(max(manuscript.base.revision, 1), state.posted.revision)
        old = await plans.revision(tx, state.posted.key, known)
    new = state.revision
    rebased = manuscript.but(base=manuscript.base.but(revision=new.number))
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
    manuscript = await own_manuscript(turn, key)
    await show_draft(turn, manuscript, await check(manuscript))


@routes.click("plan.draft-file")
async def download(turn: Turn, key: str) -> None:
    manuscript = await own_manuscript(turn, key)
    await turn.interaction.tell(
        turn.words.notice(phrase("method.your_draft")), _file_of(manuscript)
    )


@routes.click("plan.discard")
async def discard(turn: Turn, key: str) -> None:
    await keep(turn, (await own_manuscript(turn, key)).but(stage=Stage.DISCARDED))
    await turn.interaction.replace(turn.words.notice(phrase("method.discarded")))


def _file_of(manuscript: Manuscript) -> File:
    return File("plan.md", manuscript.as_text().encode())
