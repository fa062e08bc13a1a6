"""Writing a plan in the form, and the buttons on a draft."""

import asyncio
from dataclasses import replace

from bot.chat.cards import Button, Card, Style
from bot.chat.events import Submitted
from bot.chat.forms import fits_field
from bot.chat.text import line
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.draft import (
    conflict_card,
    draft_action,
    draft_card,
    draft_file,
)
from bot.views.plans.forms import people_in, plan_form, reviewers_form
from bot.views.plans.report import inline_problems, is_told_in_full, problem_report, set_aside_lines
from bot.views.plans.sign_off import reviewer_lines
from core.locales import phrase
from core.method.checking import Checked
from core.method.plan_draft import Base, PlanDraft, Stage
from core.service.plans.drafts import CheckedDraft, blank_draft
from core.service.plans.posting import EditConflict, Unchanged

routes = Routes()


def base_of(seq: int, revision: int) -> Base | None:
    return Base(seq=seq, revision=revision) if seq else None


async def start_writing(request: Request) -> None:
    """Open an empty form, unless there is an unfinished draft to offer first."""
    latest = next(iter(await request.magi.drafts.unfinished(request.caller)), None)
    if latest is None:
        await open_blank_form(request)
        return
    request.caller.language = latest.language
    card = await asyncio.to_thread(
        _card_of, request, await request.magi.drafts.check(request.caller, latest)
    )
    await request.interaction.tell(
        Card(
            line(request.words("method.unfinished")),
            (card.headline, *card.body),
            buttons=(*card.buttons, request.words.button("method.new_plan", "plan.new")),
        )
    )


@routes.click("plan.new")
async def open_blank_form(request: Request) -> None:
    await _open_editor(request, blank_draft(request.caller))


@routes.click("plan.edit")
async def edit(request: Request, key: str, seq: int = 0, revision: int = 0) -> None:
    await _open_editor(
        request, await request.magi.drafts.find(request.caller, key, base_of(seq, revision))
    )


@routes.click("plan.revise")
async def revise(request: Request, seq: int, revision: int) -> None:
    result = await request.magi.drafts.of_plan(request.caller, Base(seq=seq, revision=revision))
    if result.refusal:
        await request.interaction.tell(await asyncio.to_thread(_card_of, request, result))
    else:
        await _open_editor(request, result.draft)


async def _open_editor(request: Request, draft: PlanDraft) -> None:
    """A plan that is too long for the form is edited as a file, never cut."""
    words = request.words
    if all(map(fits_field, draft.fields.values())):
        action = draft_action("plan.write", draft)
        await request.interaction.open(plan_form(action, draft, words))
        return
    upload = Button(words("method.upload"), draft_action("plan.upload", draft), Style.PRIMARY)
    file = await asyncio.to_thread(draft_file, draft)
    await request.interaction.tell(Card(line(words("method.edit_by_file"))), file)
    await request.interaction.tell(words.notice(phrase("method.upload_when_ready"), upload))


@routes.submit("plan.write")
async def submit(
    request: Request, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    request.count_each_submit()  # that is how a person stands by a refused criterion
    fields = dict(submitted.values)
    reviewers = people_in(fields.pop("reviewers")) if "reviewers" in fields else None
    result = await request.magi.drafts.submit(
        request.caller, key, fields, base_of(seq, revision), reviewers
    )
    if result.checked.problems:
        inline = inline_problems(result.checked, request.words)
        await request.interaction.refuse(inline, await asyncio.to_thread(_card_of, request, result))
        await _tell_all_problems(request, result.checked)
    else:
        await request.interaction.tell(await asyncio.to_thread(_card_of, request, result))


@routes.click("plan.post")
async def post(request: Request, key: str, seq: int = 0, revision: int = 0) -> None:
    result = await request.magi.drafts.post(request.caller, key, base_of(seq, revision))
    await request.interaction.replace(await asyncio.to_thread(_card_of, request, result))


@routes.click("plan.draft-reviewers")
async def open_reviewers(request: Request, key: str) -> None:
    draft = await request.magi.drafts.find(request.caller, key)
    action = draft_action("plan.draft-reviewers", draft)
    await request.interaction.open(reviewers_form(action, draft.reviewers, request.words))


@routes.submit("plan.draft-reviewers")
async def pick_reviewers(request: Request, submitted: Submitted, key: str) -> None:
    people = people_in(submitted.values["reviewers"])
    await show_draft(request, await request.magi.drafts.pick_reviewers(request.caller, key, people))


@routes.click("plan.draft")
async def open_draft(request: Request, key: str) -> None:
    draft = await request.magi.drafts.find(request.caller, key)
    await show_draft(request, await request.magi.drafts.check(request.caller, draft))


@routes.click("plan.draft-file")
async def download(request: Request, key: str) -> None:
    file = await asyncio.to_thread(draft_file, await request.magi.drafts.find(request.caller, key))
    await request.interaction.tell(request.words.notice(phrase("method.your_draft")), file)


@routes.click("plan.discard")
async def discard(request: Request, key: str) -> None:
    await request.magi.drafts.discard(request.caller, key)
    await request.interaction.replace(request.words.notice(phrase("method.discarded")))


async def show_draft(request: Request, result: CheckedDraft) -> None:
    await request.interaction.tell(await asyncio.to_thread(_card_of, request, result))
    if result.draft.stage is Stage.WRITING and not is_told_in_full(result.checked):
        await _tell_all_problems(request, result.checked)


def _card_of(request: Request, result: CheckedDraft) -> Card:
    """What to tell the author. If the plan was not posted, that is their draft again."""
    words, refusal = request.words, result.refusal
    if posted := result.posted:
        pick = words.button("review.pick_reviewers", "plan.reviewers", posted.seq)
        is_new = posted.revision == 1
        return Card(
            line(words("method.posted", plan=posted.id, number=posted.revision)),
            (
                *([line(words.of(posted.unreviewed))] if posted.unreviewed else ()),
                *set_aside_lines(result.draft, result.checked, words),
                *(reviewer_lines(posted, words) if is_new else ()),
            ),
            buttons=(pick,) if is_new and not posted.reviewers else (),
        )
    if isinstance(refusal, EditConflict):
        return conflict_card(result.draft, result.checked, refusal.base, refusal.current, words)
    if isinstance(refusal, Unchanged):
        return words.notice(refusal.reason)
    card = draft_card(result.draft, result.checked, words)
    return replace(card, headline=line(words.of(refusal.reason))) if refusal else card


async def _tell_all_problems(request: Request, checked: Checked) -> None:
    """Send the problems as a file, if there are more than a card or a form can show."""
    if report := problem_report(checked.problems, request.words):
        notice = request.words.notice(phrase("method.all_problems", count=len(checked.problems)))
        await request.interaction.tell(notice, report)
