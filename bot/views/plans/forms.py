"""The forms around a plan."""

from collections.abc import Mapping, Sequence

from bot.chat.cards import PAGE_SIZE, Action
from bot.chat.forms import Choice, Field, Form
from bot.views.plans.card import STATUS_WORDS
from bot.views.words import Words, excerpt
from core.method.plan import Status, Task
from core.method.plan_draft import PlanDraft
from core.method.problems import FORM_FIELDS
from core.method.review import PostedPlan
from core.method.sign_off import MOST_APPROVALS, ApprovalRules
from core.records import NOTE_LIMIT

_NEXT_STATUS = {Status.PENDING: Status.IN_PROGRESS, Status.IN_PROGRESS: Status.COMPLETED}


def plan_form(action: Action, draft: PlanDraft, words: Words) -> Form:
    """No field is required, so that a half-written plan can be submitted and is then kept."""
    fields = (
        Field(
            name,
            words(f"method.field_{name}"),
            "paragraph",
            draft.fields.get(name, ""),
            hint=words(f"method.hint_{name}"),
            placeholder=words(f"plan.example_{name}"),
            required=False,
        )
        for name in FORM_FIELDS
    )
    reviewers = () if draft.base else (_reviewers(draft.reviewers, words),)
    return Form(action, words("method.form_title"), words("method.post"), (*fields, *reviewers))


def file_form(action: Action, words: Words) -> Form:
    field = Field("file", words("method.file"), "file", hint=words("method.file_hint"))
    return Form(action, words("method.file_title"), words("method.read_file"), (field,))


def objection_form(action: Action, words: Words) -> Form:
    field = Field("reason", words("method.what_to_change"), "paragraph", max_length=NOTE_LIMIT)
    return Form(action, words("method.request_changes"), words("method.send"), (field,))


def note_form(action: Action, words: Words) -> Form:
    field = Field("note", words("review.note"), "paragraph", required=False, max_length=NOTE_LIMIT)
    return Form(action, words("review.approve_with_note"), words("method.approve"), (field,))


def overrule_form(
    action: Action, posted: PostedPlan, names: Mapping[str, str], words: Words
) -> Form:
    """An objection goes by its place among the sign-offs."""
    choices = tuple(
        Choice(
            str(posted.sign_offs.index(each)), excerpt(f"{names[each.person]}: {each.reason}", 70)
        )
        for each in posted.objections[:PAGE_SIZE]
    )
    only = choices[0].value if len(choices) == 1 else ""
    fields = (
        Field("objection", words("review.objection"), "choice", only, choices=choices),
        _reason(words("review.overrule_hint"), words, required=True),
    )
    return Form(action, words("review.overrule"), words("method.send"), fields)


def withdrawal_form(action: Action, words: Words) -> Form:
    field = _reason(words("review.withdraw_hint"), words, required=False)
    return Form(action, words("review.withdraw"), words("review.withdraw"), (field,))


def reviewers_form(action: Action, people: Sequence[str], words: Words) -> Form:
    field = _reviewers(people, words)
    return Form(action, words("review.pick_reviewers"), words("common.save"), (field,))


def rules_form(rules: ApprovalRules, words: Words) -> Form:
    numbers = tuple(Choice(str(n), str(n)) for n in range(1, MOST_APPROVALS + 1))

    def number(name: str, value: int) -> Field:
        label, hint = words(f"review.field_{name}"), words(f"review.hint_{name}")
        return Field(name, label, "choice", str(value), hint, choices=numbers)

    label, hint = words("review.field_approvers"), words("review.hint_approvers")
    fields = (
        number("approvals", rules.approvals),
        number("critical", rules.critical_approvals),
        _people("approvers", label, hint, rules.approvers),
    )
    return Form(Action("plan.rules"), words("review.rules"), words("common.save"), fields)


def task_form(action: Action, task: Task, posted: PostedPlan, words: Words) -> Form:
    progress = posted.progress.get(task.id)
    status = Field(
        "status",
        words("method.status"),
        "choice",
        _NEXT_STATUS.get(task.status, task.status),
        hint=excerpt(f"{task.id}: {task.title}", 100),
        choices=tuple(
            Choice(status, words(code).capitalize()) for status, code in STATUS_WORDS.items()
        ),
    )
    evidence = Field(
        "evidence",
        words("method.evidence"),
        "paragraph",
        progress.evidence if progress else "",
        hint=excerpt(words("method.done_when", criterion=task.done_when), 100),
        required=False,
        max_length=NOTE_LIMIT,
    )
    picked = posted.owners.get(task.id, ())
    owners = _people("owners", words("review.owners"), words("review.owners_hint"), picked)
    fields = (status, evidence, owners)
    return Form(action, words("method.task_title"), words("common.save"), fields)


def _people(name: str, label: str, hint: str, people: Sequence[str]) -> Field:
    return Field(name, label, "people", ",".join(people), hint, required=False)


def _reviewers(people: Sequence[str], words: Words) -> Field:
    return _people("reviewers", words("review.reviewers"), words("review.reviewers_hint"), people)


def _reason(hint: str, words: Words, *, required: bool) -> Field:
    label = words("review.reason")
    return Field("reason", label, "paragraph", hint=hint, required=required, max_length=NOTE_LIMIT)
