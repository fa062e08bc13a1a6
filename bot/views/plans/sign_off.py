"""The lines of a plan's card that say where its sign-off stands, and a channel's rules."""

from collections.abc import Iterator, Sequence

from bot.chat.cards import Card, Part, Small
from bot.chat.text import Line, Person, Strong, line
from bot.views.words import Words, dotted, excerpt, labelled
from core.council.decision import Decision
from core.council.units import Verdict
from core.method.review import PostedPlan, ReviewState
from core.method.sign_off import ApprovalRules

_PEOPLE_NAMED = 10
_REASONS_SHOWN = 3

STATE_WORDS = {
    ReviewState.AWAITING: "method.awaiting_sign_off",
    ReviewState.APPROVED: "method.signed_off",
    ReviewState.CHANGES_REQUESTED: "method.changes_requested",
    ReviewState.DONE: "review.done",
    ReviewState.WITHDRAWN: "review.withdrawn",
}


def sign_off_lines(posted: PostedPlan, review: Decision | None, words: Words) -> list[Part]:
    if act := posted.withdrawn:
        who = words.line("review.withdrawn_by", person=Person(act.by))
        return [dotted(who, excerpt(act.reason, 300))]
    return [
        *_objections(posted, words),
        *_waiting(posted, words),
        *_approvals(posted, review, words),
        *_overruled(posted, words),
    ]


def approvals_missing(posted: PostedPlan, words: Words) -> str:
    """Empty where the state says it all."""
    if not posted.under_review or posted.approvals_needed == 1:
        return ""
    return words("review.approvals", given=len(posted.approvals), needed=posted.approvals_needed)


def names(people: Sequence[str], words: Words) -> Line:
    comma, hidden = words("common.list_separator"), len(people) - _PEOPLE_NAMED
    listed = line(*(line(comma, Person(each)) for each in people[:_PEOPLE_NAMED]))[1:]
    return line(listed, f" +{hidden}" if hidden > 0 else "")


def reviewer_lines(posted: PostedPlan, words: Words) -> tuple[Part, ...]:
    """For the author: who has been asked, and who was picked in vain."""
    writers = [person for person in posted.reviewers if person in posted.writers]
    groups = {"review.have_been_asked": posted.asked, "review.writers_not_asked": writers}
    return tuple(words.line(code, people=names(who, words)) for code, who in groups.items() if who)


def rules_card(rules: ApprovalRules, words: Words) -> Card:
    who = names(rules.approvers, words) or words("review.every_member")
    return Card(
        line(Strong(words("review.rules_here"))),
        (
            labelled(words("review.field_approvals"), str(rules.approvals)),
            labelled(words("review.field_critical"), str(rules.critical_approvals)),
            labelled(words("review.field_approvers"), who),
            Small(line(words("review.rules_reach"))),
        ),
    )


def _objections(posted: PostedPlan, words: Words) -> Iterator[Part]:
    for each in posted.objections[-_REASONS_SHOWN:]:
        since = each.revision < posted.revision and words("review.since", number=each.revision)
        said = dotted(Person(each.person), since or None, excerpt(each.reason, 150))
        yield labelled(words("review.objection"), said)
    if others := [each.person for each in posted.objections[:-_REASONS_SHOWN]]:
        yield labelled(words("review.objection"), names(others, words))


def _waiting(posted: PostedPlan, words: Words) -> Iterator[Part]:
    if not posted.under_review:
        return
    count = approvals_missing(posted, words)
    if posted.awaited or count:
        who = names(posted.awaited, words)
        yield labelled(words("review.waiting_for" if who else "review.so_far"), dotted(who, count))
    if posted.too_few_approvers:
        yield line(words("review.too_few_approvers"))
    elif posted.rules.approvers and not all(map(posted.rules.counts, posted.awaited)):
        people = names(posted.rules.approvers, words)
        yield Small(words.line("review.only_these_count", people=people))
    if posted.tasks_finished:
        yield line(words("review.finished_unsigned"))


def _approvals(posted: PostedPlan, review: Decision | None, words: Words) -> Iterator[Part]:
    given = [each for each in posted.last_words.values() if each.approves]
    said_no = review and review.verdict not in (None, Verdict.APPROVE)
    despite = said_no and review and not review.decided_by_failure
    if counted := [each.person for each in posted.approvals]:
        against = Strong(words("review.against_council")) if despite else None
        yield labelled(words("method.approved_by"), dotted(names(counted, words), against))
    for each in [each for each in given if each.reason][-_REASONS_SHOWN:]:
        yield labelled(words("review.note"), dotted(Person(each.person), excerpt(each.reason, 150)))
    if uncounted := [each.person for each in given if each.person not in counted]:
        yield Small(words.line("review.not_counted", people=names(uncounted, words)))
    silent = [p for p in posted.asked if p in posted.reviewers and p not in posted.last_words]
    if posted.signed_off and silent:
        yield Small(words.line("review.no_answer", people=names(silent, words)))


def _overruled(posted: PostedPlan, words: Words) -> Iterator[Part]:
    ended = [(each, act) for each in posted.last_words.values() if (act := each.overruled)]
    for each, act in ended[-_REASONS_SHOWN:]:
        yield words.line(
            "review.overruled",
            admin=Person(act.by),
            person=Person(each.person),
            objection=excerpt(each.reason, 80),
            reason=excerpt(act.reason, 150),
        )
