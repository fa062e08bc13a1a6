"""The forms around a plan."""

from collections.abc import Mapping

from bot.chat.cards import Action
from bot.chat.forms import Choice, Field, Form
from bot.views.plans.card import STATUS_WORDS
from bot.views.words import Words, brief
from core.method.plan import Status, Task
from core.method.problems import FORM_FIELDS
from core.method.progress import Progress

NOTE_LIMIT = 1000
_NEXT_STATUS = {Status.PENDING: Status.IN_PROGRESS, Status.IN_PROGRESS: Status.COMPLETED}


def plan_form(action: Action, values: Mapping[str, str], words: Words) -> Form:
    """No field is required, so that a half-written plan can be submitted and is then kept."""
    fields = (
        Field(
            name,
            words(f"method.field_{name}"),
            "paragraph",
            values.get(name, ""),
            hint=words(f"method.hint_{name}"),
            placeholder=words(f"plan.example_{name}"),
            required=False,
        )
        for name in FORM_FIELDS
    )
    return Form(action, words("method.form_title"), words("method.post"), tuple(fields))


def file_form(action: Action, words: Words) -> Form:
    field = Field("file", words("method.file"), "file", hint=words("method.file_hint"))
    return Form(action, words("method.file_title"), words("method.read_file"), (field,))


def objection_form(action: Action, words: Words) -> Form:
    field = Field("reason", words("method.what_to_change"), "paragraph", max_length=NOTE_LIMIT)
    return Form(action, words("method.request_changes"), words("method.send"), (field,))


def task_form(action: Action, task: Task, progress: Progress | None, words: Words) -> Form:
    status = Field(
        "status",
        words("method.status"),
        "choice",
        _NEXT_STATUS.get(task.status, task.status),
        hint=brief(f"{task.id}: {task.title}", 100),
        choices=tuple(
            Choice(status, words(code).capitalize()) for status, code in STATUS_WORDS.items()
        ),
    )
    evidence = Field(
        "evidence",
        words("method.evidence"),
        "paragraph",
        progress.evidence if progress else "",
        hint=brief(words("method.done_when", criterion=task.done_when), 100),
        required=False,
        max_length=NOTE_LIMIT,
    )
    return Form(action, words("method.task_title"), words("common.save"), (status, evidence))
