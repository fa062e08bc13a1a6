"""The card of a posted plan."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.chat.cards import PAGE_SIZE, Action, Button, Card, Menu, Part, Small, Style
from bot.chat.text import Code, Line, Person, Strong, line
from bot.views.plans.findings import finding_lines
from bot.views.plans.sign_off import STATE_WORDS, names, sign_off_lines
from bot.views.senders import sent_by
from bot.views.votes import council
from bot.views.words import Words, dotted, excerpt, labelled
from core.council.decision import Decision
from core.method.order import in_dependency_order
from core.method.plan import Plan, Status, Task
from core.method.progress import FINISHED, ready_tasks
from core.method.review import PostedPlan, Revision

SHORT_PLAN = 8
_NEXT_TASKS = 5
_NOTES_SHOWN = 3

MARKS = {Status.PENDING: "○", Status.IN_PROGRESS: "◐", Status.COMPLETED: "●", Status.SKIPPED: "⊘"}
STATUS_WORDS = {
    Status.PENDING: "method.pending",
    Status.IN_PROGRESS: "method.in_progress",
    Status.COMPLETED: "method.completed",
    Status.SKIPPED: "method.skipped",
}


def plan_card(posted: PostedPlan, revision: Revision, review: Decision | None) -> Card:
    words = Words(posted.language)
    plan = posted.with_progress(revision.plan)
    verdict = words("method.council", verdict=council.verdict_word(review, words)) if review else ""
    headline = dotted(
        Strong(posted.id),
        words("method.revision", number=posted.revision),
        Strong(words(STATE_WORDS[posted.state])),
    )
    standing = sign_off_lines(posted, review, words)
    if posted.withdrawn:
        return Card(
            headline, (*standing, _goal(plan, words)), menus=(_more(posted, review, words),)
        )
    failure = review and review.decided_by_failure and council.verdict_meaning(review, words)
    return Card(
        headline=dotted(headline, verdict, failure or None),
        body=(
            *standing,
            *outline(plan, words, posted),
            Small(_written_by(posted, revision, words)),
            *_suggested(revision, words),
            *_waived(revision, words),
            *_review(posted, review, words),
        ),
        blocks=council.unit_blocks(review, words) if review else (),
        footer=council.figures(review) if review else (),
        buttons=_buttons(posted, review, words),
        menus=(
            task_menu(posted, plan, _by_urgency(plan), words),
            _review_menu(posted, words),
            _more(posted, review, words),
        ),
    )


def outline(plan: Plan, words: Words, posted: PostedPlan | None = None) -> tuple[Part, ...]:
    """Goal, choice, tasks and reversibility."""
    choice = plan.alternatives
    reversible = words("method.reversible" if plan.reversible else "method.irreversible")
    if posted and posted.irreversible_words:
        named = words.listed(f"“{excerpt(each, 60)}”" for each in posted.irreversible_words)
        reversible = words("review.not_reversible", words=named)
    return (
        _goal(plan, words),
        labelled(
            words("method.choice"), f"{excerpt(choice.chosen, 80)} — {excerpt(choice.reason, 160)}"
        ),
        *_tasks(plan, posted.owners if posted else {}, words),
        dotted(
            reversible,
            words("method.confidence", level=words(f"plan.confidence_{plan.confidence}")),
        ),
    )


def task_line(task: Task, owners: Mapping[str, Sequence[str]], words: Words) -> Line:
    """An owner who was picked takes the place of the one that the plan names."""
    status = None if task.status is Status.PENDING else words(STATUS_WORDS[task.status])
    title = line(f"{MARKS[task.status]} ", Code(excerpt(task.id, 30)), " ", excerpt(task.title, 70))
    if task.status in FINISHED:
        return dotted(title, status)
    owner = names(owners.get(task.id, ()), words) or excerpt(task.owner, 30)
    due = task.due and words("review.due", date=excerpt(task.due, 20))
    return dotted(title, status, owner, due)


def task_menu(posted: PostedPlan, plan: Plan, tasks: list[Task], words: Words) -> Menu:
    """An id can be too long for a button, so a task goes by its place in its revision."""
    index = {task.id: index for index, task in enumerate(plan.tasks)}
    items = (
        Button(
            excerpt(f"{MARKS[task.status]} {task.id}: {task.title}", 70),
            Action.of("plan.task", posted.seq, posted.revision, index[task.id]),
        )
        for task in tasks[:PAGE_SIZE]
    )
    return Menu(words("method.update_task"), tuple(items))


def _goal(plan: Plan, words: Words) -> Line:
    return labelled(words("method.goal"), excerpt(plan.goal.statement, 300))


def _tasks(plan: Plan, owners: Mapping[str, Sequence[str]], words: Words) -> list[Part]:
    counts = Counter(task.status for task in plan.tasks)
    progress = dotted(
        words("method.progress", done=counts[Status.COMPLETED], total=len(plan.tasks)),
        *(
            f"{counts[status]} {words(STATUS_WORDS[status])}"
            for status in (Status.IN_PROGRESS, Status.SKIPPED)
            if counts[status]
        ),
    )
    shown = in_dependency_order(plan.tasks)
    if len(shown) > SHORT_PLAN:
        shown = [task for task in shown if task.status not in FINISHED][:_NEXT_TASKS]
    parts: list[Part] = [labelled(words("method.tasks"), progress)]
    parts += (task_line(task, owners, words) for task in shown)
    if hidden := len(plan.tasks) - len(shown):
        parts.append(Small(line(words("method.more_tasks", count=hidden))))
    if ready := ready_tasks(plan):
        parts.append(
            labelled(words("method.ready"), excerpt(words.listed(t.id for t in ready), 150))
        )
    return parts


def _by_urgency(plan: Plan) -> list[Task]:
    return sorted(in_dependency_order(plan.tasks), key=lambda task: task.status in FINISHED)


def _written_by(posted: PostedPlan, revision: Revision, words: Words) -> Line:
    """A token's owner is named with it, and a token need not have one."""
    writers = dict.fromkeys((*posted.writers, revision.writer))
    by_hand = [each for each in writers if each and not (revision.via and each == revision.writer)]
    return dotted(
        words.line("method.written_by", person=names(by_hand, words)) if by_hand else None,
        sent_by(revision.via, revision.writer, words) if revision.via else None,
    )


def _suggested(revision: Revision, words: Words) -> list[Part]:
    said = words("suggest.accepted", count=revision.suggested, accepted=revision.accepted)
    return [Small(line(said))] if revision.suggested else []


def _waived(revision: Revision, words: Words) -> list[Part]:
    parts: list[Part] = [
        Small(words.line("method.kept", person=Person(waived.by), text=excerpt(waived.text, 80)))
        for waived in revision.waived[:_NOTES_SHOWN]
    ]
    if (hidden := len(revision.waived) - _NOTES_SHOWN) > 0:
        parts.append(Small(line(words("method.more_kept", count=hidden))))
    return parts


def _review(posted: PostedPlan, review: Decision | None, words: Words) -> tuple[Part, ...]:
    if review is None:
        why = words.of(posted.unreviewed) if posted.unreviewed else words("method.review_cleared")
        return (labelled(words("method.not_reviewed"), why),)
    verdict = dotted(council.verdict_word(review, words), council.verdict_meaning(review, words))
    return (
        labelled(words("method.review"), verdict),
        Small(dotted(review.id, council.tier_line(review, words))),
        *council.note_lines(review, words),
        *finding_lines(review, words),
    )


def _buttons(posted: PostedPlan, review: Decision | None, words: Words) -> tuple[Button, ...]:
    current = (posted.seq, posted.revision)
    buttons = [
        words.button("method.approve", "plan.approve", *current, style=Style.PRIMARY),
        words.button("method.request_changes", "plan.object", *current),
        words.button("method.revise", "plan.revise", *current),
    ]
    if review and review.closed and any(opinion.fixes for opinion in review.opinions):
        buttons.append(words.button("suggest.apply_fixes", "plan.apply-fixes", *current))
    if posted.objections:
        buttons.append(words.button("review.lift", "plan.lift", *current))
    if review and not review.closed:
        buttons.append(words.button("vote.refresh", "plan.refresh", posted.seq))
    elif review and review.failed_units:
        buttons.append(words.button("vote.retry", "plan.review", *current))
    return tuple(buttons)


def _review_menu(posted: PostedPlan, words: Words) -> Menu:
    current = (posted.seq, posted.revision)
    items = (
        words.button("review.approve_with_note", "plan.note", *current),
        words.button("review.pick_reviewers", "plan.reviewers", posted.seq),
        *(
            [words.button("review.overrule", "plan.overrule", *current)]
            if posted.objections
            else ()
        ),
        words.button("review.withdraw", "plan.withdraw", posted.seq),
    )
    return Menu(words("review.menu"), items)


def _more(posted: PostedPlan, review: Decision | None, words: Words) -> Menu:
    current = (posted.seq, posted.revision)
    items = [words.button("method.all_tasks", "plan.tasks", posted.seq)]
    if not posted.withdrawn:
        items.append(words.button("method.revise_by_file", "plan.revise-file", *current))
    items.append(words.button("method.revisions", "plan.revisions", posted.seq))
    if review:
        items.append(words.button("method.reasons", "vote.details", review.seq))
    elif not posted.withdrawn:
        items.append(words.button("method.ask_review", "plan.review", *current))
    return Menu(words("common.more"), tuple(items), minor=True)
