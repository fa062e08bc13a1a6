"""Writing a plan in the form, and the buttons on a draft."""

import asyncio
from dataclasses import replace

from bot.chat.cards import Button, Card, Style
from bot.chat.events import Submitted
from bot.chat.forms import fits_field, ids_in
from bot.chat.text import line
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.draft import conflict_card, draft_action, draft_card, draft_file, posted_card
from bot.views.plans.forms import plan_form, reviewers_form
from bot.views.plans.report import inline_problems, is_told_in_full, problem_report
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
    card = await _card(request, await request.magi.drafts.check(request.caller, latest))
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
        await request.interaction.tell(await _card(request, result))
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
    await request.send(await asyncio.to_thread(draft_file, draft), "method.edit_by_file")
    await request.interaction.tell(words.notice(phrase("method.upload_when_ready"), upload))


@routes.submit("plan.write")
async def submit(
    request: Request, submitted: Submitted, key: str, seq: int = 0, revision: int = 0
) -> None:
    request.count_each_submit()  # that is how a person stands by a refused criterion
    fields = dict(submitted.values)
    reviewers = ids_in(fields.pop("reviewers")) if "reviewers" in fields else None
    result = await request.magi.drafts.submit(
        request.caller, key, fields, base_of(seq, revision), reviewers
    )
    if result.checked.problems:
        inline = inline_problems(result.checked, request.words)
        await request.interaction.refuse(inline, await _card(request, result))
        await _tell_all_problems(request, result.checked)
    else:
        await request.interaction.tell(await _card(request, result))


@routes.click("plan.post")
async def post(request: Request, key: str, seq: int = 0, revision: int = 0) -> None:
    result = await request.magi.drafts.post(request.caller, key, base_of(seq, revision))
    await request.interaction.replace(await _card(request, result))


@routes.click("plan.draft-reviewers")
async def open_reviewers(request: Request, key: str) -> None:
    draft = await request.magi.drafts.find(request.caller, key)
    action = draft_action("plan.draft-reviewers", draft)
    await request.interaction.open(reviewers_form(action, draft.reviewers, request.words))


@routes.submit("plan.draft-reviewers")
async def pick_reviewers(request: Request, submitted: Submitted, key: str) -> None:
    people = ids_in(submitted.values["reviewers"])
    await show_draft(request, await request.magi.drafts.pick_reviewers(request.caller, key, people))


@routes.click("plan.draft")
async def open_draft(request: Request, key: str) -> None:
    draft = await request.magi.drafts.find(request.caller, key)
    await show_draft(request, await request.magi.drafts.check(request.caller, draft))


@routes.click("plan.draft-file")
async def download(request: Request, key: str) -> None:
    file = await asyncio.to_thread(draft_file, await request.magi.drafts.find(request.caller, key))
    await request.send(file, "method.your_draft")


@routes.click("plan.discard")
async def discard(request: Request, key: str) -> None:
    await request.magi.drafts.discard(request.caller, key)
    await request.interaction.replace(request.words.notice(phrase("method.discarded")))


async def show_draft(request: Request, result: CheckedDraft) -> None:
    await request.interaction.tell(await _card(request, result))
    if result.draft.stage is Stage.WRITING and not is_told_in_full(result.checked):
        await _tell_all_problems(request, result.checked)


async def _card(request: Request, result: CheckedDraft) -> Card:
    """What to tell the author. If the plan was not posted, that is their draft again."""
    draft, checked, words = result.draft, result.checked, request.words
    if result.posted:
        return posted_card(result.posted, draft, checked, words)
    match result.refusal:
        case EditConflict(base=base, current=current):
            return await asyncio.to_thread(conflict_card, draft, checked, base, current, words)
        case Unchanged(reason=reason):
            return words.notice(reason)
    card = await asyncio.to_thread(draft_card, draft, checked, words)
    return replace(card, headline=line(words.of(result.refusal.reason))) if result.refusal else card


async def _tell_all_problems(request: Request, checked: Checked) -> None:
    """Send the problems as a file, if there are more than a card or a form can show."""
    if report := problem_report(checked.problems, request.words):
        await request.send(report, "method.all_problems", count=len(checked.problems))
