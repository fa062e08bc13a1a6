"""The texts in which a plan says what it will do."""

from collections.abc import Iterator

from core.method.plan import Plan


def intended(plan: Plan) -> Iterator[str]:
    """Non-goals, rejected options, risks and the rollback name what is not meant to happen."""
    for task in plan.tasks:
        yield from (task.title, task.details, *(step.title for step in task.steps), task.done_when)
    yield from (plan.goal.statement, plan.alternatives.chosen, plan.notes)
    yield from (each.check for each in plan.verification)
