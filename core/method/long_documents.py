"""Cutting a document into parts for a model, and joining the plans that it makes of them."""

from collections.abc import Iterator, Sequence

from core.method.plan import RawAlternatives, RawGoal, RawPlan, RawTask, RawVerification
from core.method.text import folded, unique_id


def parts_of(document: str, size: int) -> Iterator[str]:
    """Cut before a heading where there is one, or else between paragraphs or lines."""
    while len(document) > size:
        cuts = (document.rfind(mark, size // 2, size) for mark in ("\n#", "\n\n", "\n", " "))
        cut = next((each + 1 for each in cuts if each > 0), size)
        yield document[:cut]
        document = document[cut:]
    yield document


def joined(parts: Sequence[RawPlan]) -> RawPlan:
    """Where a plan holds only one of something, the first part that gives it has its way."""
    tasks: list[RawTask] = []
    checks: list[RawVerification] = []
    taken: set[str] = set()
    for number, part in enumerate(parts, 1):
        ids = {x.id: unique_id(x.id, number, taken) for x in {t.id: t for t in part.tasks}.values()}
        tasks += (
            task.but(id=ids[task.id], depends_on=tuple(ids.get(x, x) for x in task.depends_on))
            for task in part.tasks
        )
        checks += (each.but(task=ids.get(each.task, each.task)) for each in part.verification)
    choice = next((x.alternatives for x in parts if x.alternatives.chosen), RawAlternatives())
    options = {folded(each.name): each for x in parts for each in x.alternatives.options}
    answers = [x.reversible for x in parts if x.reversible is not None]
    return RawPlan(
        goal=RawGoal(
            statement=next((x.goal.statement for x in parts if x.goal.statement), ""),
            non_goals=tuple({folded(t): t for x in parts for t in x.goal.non_goals}.values()),
        ),
        constraints=tuple({folded(c.text): c for x in parts for c in x.constraints}.values()),
        alternatives=choice.but(options=tuple(options.values())),
        tasks=tuple(tasks),
        verification=tuple(dict.fromkeys(checks)),
        reversible=all(answers) if answers else None,
        confidence=next((x.confidence for x in parts if x.confidence), ""),
    )
