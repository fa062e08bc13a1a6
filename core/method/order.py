"""The order that dependencies put tasks in."""

from collections.abc import Mapping, Sequence

from core.method.plan import Task

Dependencies = Mapping[str, Sequence[str]]


def in_dependency_order(tasks: Sequence[Task]) -> list[Task]:
    """Put each task after those it waits for, and otherwise keep the author's order."""
    by_id = {task.id: task for task in tasks}
    order, _ = _walk({task.id: task.depends_on for task in tasks})
    return [by_id[task_id] for task_id in order]


def circles(dependencies: Dependencies) -> list[list[str]]:
    """Find tasks that wait for each other. Each in a circle waits for the next."""
    return _walk(dependencies)[1]


def _walk(dependencies: Dependencies) -> tuple[list[str], list[list[str]]]:
    """Search depth first, passing over unknown ids and tasks that name themselves."""
    waits_for = {task: iter(others) for task, others in dependencies.items()}
    finished: dict[str, None] = {}
    found: list[list[str]] = []
    named: set[str] = set()
    for start in dependencies:
        trail, depth_of = [start], {start: 0}
        while trail:
            task = trail[-1]
            other = next(waits_for[task], None)
            if other is None:
                finished[trail.pop()] = None
            elif other == task or other in finished or other not in waits_for:
                continue
            elif other not in depth_of:
                depth_of[other] = len(trail)
                trail.append(other)
            elif not (task in named and other in named):  # a dense knot has countless circles
                found.append(trail[depth_of[other] :])
                named.update(found[-1])
    return list(finished), found
