"""What one person is told about a plan. It has no controls, since it is read elsewhere."""

from bot.chat.cards import Card, Part, Small
from bot.chat.text import Code, Link, Person, Strong, line
from bot.views.plans.sign_off import STATE_WORDS, approvals_missing
from bot.views.plans.thread import change_lines
from bot.views.senders import token_named
from bot.views.words import Words, dotted, excerpt, labelled
from core.method.changes import changes
from core.method.notices import Notice, NoticeKind
from core.method.review import PostedPlan, Revision

_CHANGES_SHOWN = 10
_ABOUT_A_TEXT = (NoticeKind.ASKED, NoticeKind.REVISED_FOR_OBJECTOR, NoticeKind.REVISED_FOR_APPROVER)


def notice_card(
    notice: Notice,
    posted: PostedPlan,
    revision: Revision,
    previous: Revision | None,
    url: str | None,
) -> Card:
    words, plan = Words(posted.language), revision.plan
    by_token = revision.via and notice.by == revision.writer and notice.kind in _ABOUT_A_TEXT
    headline = words.line(
        f"review.news_{notice.kind}",
        person=token_named(revision.via, notice.by, words) if by_token else Person(notice.by),
        plan=Link(posted.id, url) if url else Strong(posted.id),
        number=notice.revision,
    )
    body: list[Part] = [labelled(words("method.goal"), excerpt(plan.goal.statement, 200))]
    if notice.text:
        labels = {
            NoticeKind.APPROVED: "review.note",
            NoticeKind.REVISED_FOR_OBJECTOR: "review.your_objection",
        }
        body.append(labelled(words(labels.get(notice.kind, "review.reason")), notice.text))
    if previous:
        body += change_lines(changes(previous.plan, plan), words, _CHANGES_SHOWN)
    if notice.kind is NoticeKind.TASK_READY:
        task = next(task for task in plan.tasks if task.id == notice.about)
        due = task.due and words("review.due", date=excerpt(task.due, 40))
        body.append(dotted(line(Code(excerpt(task.id, 60)), " ", excerpt(task.title, 200)), due))
        body.append(line(words("method.done_when", criterion=excerpt(task.done_when, 300))))
    state = dotted(words(STATE_WORDS[posted.state]), approvals_missing(posted, words))
    return Card(headline, (*body, Small(state)))
