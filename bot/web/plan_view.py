"""Plans as the page shows them."""

from difflib import unified_diff

from bot.views.plans.sign_off import STATE_WORDS, sign_off_lines
from bot.views.words import Words
from bot.web.decision_view import decision_view
from bot.web.requests import Json
from bot.web.spans import lines
from core.method.changes import changes
from core.method.checking import Checked
from core.method.order import in_dependency_order
from core.method.review import PostedPlan, Revision
from core.method.suggestions import why_no_suggestions
from core.method.writing import to_markdown
from core.service.plans.posted import PlanState


def checked_view(checked: Checked, words: Words) -> Json:
    problems = [
        {"line": each.line, "message": words.of(each.message), "criterion": each.criterion}
        for each in checked.problems
    ]
    return {
        "problems": problems,
        "setAside": [words.of(each) for each in checked.set_aside],
        "canSuggest": why_no_suggestions(checked) is None,
    }


def plan_line(posted: PostedPlan, viewer: str, words: Words) -> Json:
    return {
        "seq": posted.seq,
        "id": posted.id,
        "goal": posted.goal,
        "language": posted.language,
        "revision": posted.revision,
        "createdAt": posted.created_at,
        "state": posted.state,
        "stateWord": words(STATE_WORDS[posted.state]),
        "waitsForYou": viewer in posted.awaited,
    }


def plan_view(state: PlanState, viewer: str, words: Words) -> Json:
    posted, revision, review = state
    plan = posted.with_progress(revision.plan)
    reviewed = review and not (review.closed and review.failed_units)
    return plan_line(posted, viewer, words) | {
        "busy": bool(review and not review.finished),
        "plan": plan.but(tasks=tuple(in_dependency_order(plan.tasks))),
        "text": to_markdown(revision.plan, posted.language),
        "writer": revision.writer,
        "via": revision.via,
        "kept": revision.waived,
        "irreversibleWords": posted.irreversible_words,
        "owners": posted.owners,
        "progress": posted.progress,
        "standing": lines(sign_off_lines(posted, review, words)),
        "signOffs": posted.sign_offs,
        "youObject": any(each.person == viewer for each in posted.objections),
        "review": review and decision_view(review, words),
        "unreviewed": posted.unreviewed and words.of(posted.unreviewed),
        "canReview": not reviewed and not posted.withdrawn,
    }


def differences(old: Revision, new: Revision, words: Words) -> Json:
    before, after = (to_markdown(each.plan, words.language).splitlines() for each in (old, new))
    return {
        "writer": new.writer,
        "createdAt": new.created_at,
        "changes": [words.of(each) for each in changes(old.plan, new.plan)],
        "diff": list(unified_diff(before, after, n=2, lineterm=""))[2:],
    }
