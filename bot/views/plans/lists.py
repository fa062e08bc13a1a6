"""The lists of a channel's plans, and of one plan's tasks and revisions."""

from collections.abc import Sequence

from bot.chat.cards import PAGE_SIZE, Action, Button, Card, Menu, Part
from bot.chat.text import Line, Person, Strong, Time, line
from bot.views.paging import page_buttons
from bot.views.plans.card import task_line, task_menu
from bot.views.plans.sign_off import STATE_WORDS
from bot.views.senders import writer_named
from bot.views.words import Words, dotted, excerpt
from core.method.order import in_dependency_order
from core.method.plan import Task
from core.method.review import PostedPlan, Revision


def plan_list(
    plans: Sequence[PostedPlan], viewer: str, page: int, more: bool, words: Words
) -> Card:
    if not plans:
        return Card(line(words("method.no_plans")))
    items = (
        Button(excerpt(f"{plan.number} {plan.goal}", 70), Action.of("plan.open", plan.seq))
        for plan in plans
    )
    body: list[Part] = [plan_entry(plan, words) for plan in plans]
    if waiting := sum(viewer in plan.awaited for plan in plans):
        if waiting < len(plans):
            body.insert(waiting, line("\n", Strong(words("review.other_plans"))))
        body.insert(0, line(Strong(words("review.waiting_for_you"))))
    return Card(
        headline=dotted(Strong(words("method.plans_here")), words("common.page", page=page)),
        body=tuple(body),
        buttons=page_buttons(words, "plan.list", page=page, more=more),
        menus=(Menu(words("method.open_plan"), tuple(items)),),
    )


def plan_entry(plan: PostedPlan, words: Words) -> Line:
    return dotted(
        Strong(plan.number),
        words("method.revision", number=plan.revision),
        words(STATE_WORDS[plan.state]),
        excerpt(plan.goal, 90),
    )


def task_list(posted: PostedPlan, revision: Revision, page: int, words: Words) -> Card:
    plan = posted.with_progress(revision.plan)
    last_page = (len(plan.tasks) - 1) // PAGE_SIZE + 1
    page = min(max(page, 1), last_page)
    tasks = in_dependency_order(plan.tasks)[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]

    def row(task: Task) -> Part:
        title = task_line(task, posted.owners, words)
        if progress := posted.progress.get(task.id):
            return dotted(title, Person(progress.by), excerpt(progress.evidence, 50))
        return title

    return Card(
        headline=dotted(Strong(posted.id), words("method.tasks"), words("common.page", page=page)),
        body=tuple(map(row, tasks)),
        buttons=page_buttons(words, "plan.tasks", posted.seq, page=page, more=page < last_page),
        menus=(task_menu(posted, plan, tasks, words),),
    )


def revision_list(
    posted: PostedPlan, revisions: Sequence[Revision], page: int, words: Words
) -> Card:
    """Newest first."""

    def row(revision: Revision) -> Part:
        last_words = {s.person: s for s in posted.sign_offs if s.revision == revision.number}
        approvals = sum(each.approves for each in last_words.values())
        return dotted(
            Strong(words("method.revision", number=revision.number)),
            writer_named(revision.writer, revision.via, words),
            Time(revision.created_at),
            words("method.approvals", count=approvals),
        )

    items = tuple(
        Button(
            words("method.revision", number=revision.number),
            Action.of("plan.file", posted.seq, revision.number),
        )
        for revision in revisions
    )
    more = bool(revisions) and revisions[-1].number > 1
    return Card(
        headline=dotted(Strong(posted.id), words("method.revisions")),
        body=tuple(map(row, revisions)),
        buttons=page_buttons(words, "plan.revisions", posted.seq, page=page, more=more),
        menus=(Menu(words("method.download"), items),) if items else (),
    )
