"""What a revision changed."""

from collections.abc import Iterator, Mapping

from core.locales import Phrase, phrase
from core.method.plan import Plan, RawPlan
from core.method.problems import quote

_Either = Plan | RawPlan

_CONFIDENCE = {
    "high": "plan.confidence_high",
    "medium": "plan.confidence_medium",
    "low": "plan.confidence_low",
}


def changes(old: _Either, new: _Either) -> list[Phrase]:
    """List the differences, in the plan's own order. The list is empty only for equal plans."""
    found = [*_framing(old, new), *_choice(old, new), *_work(old, new), *_assessment(old, new)]
    found += _extras(old, new)
    return found or ([phrase("plan.changed_order")] if old != new else [])


def _framing(old: _Either, new: _Either) -> Iterator[Phrase]:
    if old.goal.statement != new.goal.statement:
        yield phrase("plan.changed_goal", text=quote(new.goal.statement))
    before, after = (dict.fromkeys(plan.goal.non_goals) for plan in (old, new))
    yield from _compared("plan.part_non_goal", before, after)
    kinds = ({each.text: each.kind for each in plan.constraints} for plan in (old, new))
    yield from _compared("plan.part_constraint", *kinds)


def _choice(old: _Either, new: _Either) -> Iterator[Phrase]:
    before, after = old.alternatives, new.alternatives
    options = ({option.name: option for option in each.options} for each in (before, after))
    yield from _compared("plan.part_option", *options)
    if before.chosen != after.chosen:
        yield phrase("plan.changed_choice", old=quote(before.chosen), new=quote(after.chosen))
    if before.reason != after.reason:
        yield phrase("plan.changed_reason", text=quote(after.reason))


def _work(old: _Either, new: _Either) -> Iterator[Phrase]:
    titles = ({task.id: task.title for task in plan.tasks} for plan in (old, new))
    yield from _added_and_removed_tasks(*titles)
    before = {task.id: task for task in old.tasks}
    for task in new.tasks:
        was = before.get(task.id, task)
        differences = {
            "plan.changed_title": was.title != task.title,
            "plan.changed_dependencies": was.depends_on != task.depends_on,
            "plan.changed_failures": was.assume_reasons != task.assume_reasons,
            "plan.changed_done_when": was.done_when != task.done_when,
            "plan.changed_artifacts": was.artifacts != task.artifacts,
            "plan.changed_status": was.status != task.status,
            "plan.changed_details": was.details != task.details,
            "plan.changed_steps": was.steps != task.steps,
        }
        now = {"id": quote(task.id), "title": quote(task.title), "done": quote(task.done_when)}
        yield from (phrase(code, **now) for code, differs in differences.items() if differs)
        for code, then, value in (
            ("plan.changed_owner", was.owner, task.owner),
            ("plan.changed_due", was.due, task.due),
        ):
            if then != value:
                yield phrase(code, id=now["id"], old=quote(then) or "—", new=quote(value) or "—")
    yield from _compared("plan.part_verification", _checks(old), _checks(new))


def _added_and_removed_tasks(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Phrase]:
    removed = {f"{key}: {title}": None for key, title in old.items() if key not in new}
    added = {f"{key}: {title}": None for key, title in new.items() if key not in old}
    return _compared("plan.part_task", removed, added)


def _checks(plan: _Either) -> dict[str, set[tuple[str, str]]]:
    checks: dict[str, set[tuple[str, str]]] = {}
    for entry in plan.verification:
        checks.setdefault(entry.check, set()).add((entry.task, entry.expected))
    return checks


def _assessment(old: _Either, new: _Either) -> Iterator[Phrase]:
    if old.reversible != new.reversible:
        yield phrase("plan.now_reversible" if new.reversible else "plan.now_irreversible")
    if old.confidence != new.confidence:
        before, after = (phrase(_CONFIDENCE[plan.confidence]) for plan in (old, new))
        yield phrase("plan.changed_confidence", old=before, new=after)


def _extras(old: _Either, new: _Either) -> Iterator[Phrase]:
    for part, before, after in (
        ("plan.part_background", old.background, new.background),
        ("plan.part_rollback", old.rollback, new.rollback),
        ("plan.part_notes", old.notes, new.notes),
    ):
        if before != after:
            code = "plan.removed" if not after else "plan.changed" if before else "plan.added"
            yield phrase(code, part=phrase(part), text=quote(after or before))
    yield from _compared("plan.part_risk", dict.fromkeys(old.risks), dict.fromkeys(new.risks))
    questions = (dict.fromkeys(plan.open_questions) for plan in (old, new))
    yield from _compared("plan.part_question", *questions)


def _compared(part: str, old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[Phrase]:
    for name in old:
        if name not in new:
            yield phrase("plan.removed", part=phrase(part), text=quote(name))
    for name, value in new.items():
        if name not in old:
            yield phrase("plan.added", part=phrase(part), text=quote(name))
        elif value != old[name]:
            yield phrase("plan.changed", part=phrase(part), text=quote(name))
