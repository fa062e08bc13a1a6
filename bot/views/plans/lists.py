"""The lists around plans, and what a plan's thread is told."""

from collections.abc import Sequence

from bot.chat.cards import PAGE_SIZE, Action, Button, Card, File, Menu, Part, Small
from bot.chat.text import Code, Line, Person, Strong, Time, line
from bot.views.paging import page_buttons
from bot.views.plans.card import STATUS_WORDS, task_line, task_menu
from bot.views.plans.sign_off import STATE_WORDS
from bot.views.senders import writer_named
from bot.views.words import Words, dotted, excerpt
from core.locales import Language, Phrase
from core.method.order import in_dependency_order
from core.method.plan import Task
from core.method.progress import Progress
from core.method.review import PostedPlan, Revision
from core.method.sign_off import Act, SignOff
from core.method.writing import to_markdown

_CHANGES_SHOWN = 25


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


def change_lines(changes: Sequence[Phrase], words: Words, most: int = _CHANGES_SHOWN) -> list[Part]:
    parts: list[Part] = [line("• ", excerpt(words.of(change), 160)) for change in changes[:most]]
    if len(changes) > most:
        parts.append(Small(line(words("method.more_changes", count=len(changes) - most))))
    return parts


def revision_notice(revision: Revision, changes: Sequence[Phrase], words: Words) -> Card:
    writer = writer_named(revision.writer, revision.via, words)
    headline = words.line("method.revised", person=writer, number=revision.number)
    return Card(headline, tuple(change_lines(changes, words)))


def sign_off_notice(sign_off: SignOff, words: Words) -> Card:
    """The whole of a reason or note, which the card may have shortened."""
    code = "review.approved_with_note" if sign_off.approves else "method.objected"
    headline = words.line(code, person=Person(sign_off.person), number=sign_off.revision)
    return Card(headline, (line(sign_off.reason),))


def overrule_notice(objector: str, act: Act, words: Words) -> Card:
    headline = words.line("review.overruled_whom", admin=Person(act.by), person=Person(objector))
    return Card(headline, (line(act.reason),))


def progress_notice(task_id: str, progress: Progress, words: Words) -> Card:
    status = words(STATUS_WORDS[progress.status])
    headline = dotted(Code(excerpt(task_id, 60)), status, Person(progress.by))
    return Card(headline, (line(progress.evidence),))


def plan_file(revision: Revision, language: Language) -> File:
    return File("plan.md", to_markdown(revision.plan, language).encode())
