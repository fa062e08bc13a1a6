"""The second layer of rules: what a plan must say."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache

from core.locales import phrase
from core.method.dates import is_ambiguous, is_impossible
from core.method.limits import MAX_NAME, MAX_PROSE
from core.method.notation.words import NOTHING, is_rating
from core.method.observable.criteria import is_observable
from core.method.order import circles
from core.method.plan import WHOLE_PLAN, RawAlternatives, RawPlan, RawTask, RawVerification
from core.method.problems import Problem, Rule, gap, problem, quote
from core.method.text import folded

TASK_ID = re.compile(r"[a-z0-9][a-z0-9-]*")

Problems = Iterator[Problem]


def content_problems(raw: RawPlan) -> Problems:
    yield from _goal(raw)
    yield from _constraints(raw)
    yield from _alternatives(raw.alternatives)
    yield from _tasks(raw.tasks)
    yield from _verification(raw)
    yield from _filled("risks", raw.risks)
    yield from _filled("openQuestions", raw.open_questions)


def counts(path: str, text: str) -> bool:
    """Nowhere do "none" and "TBD" count, and "low" is no way to fail. A blank has its own rule."""
    is_evasive = NOTHING.meaning(text) or ("assumeReasons" in path and is_rating(text))
    return not (folded(text) and is_evasive)


def _goal(raw: RawPlan) -> Problems:
    yield from _text("goal.statement", raw.goal.statement)
    yield from _something("goal.nonGoals", raw.goal.non_goals)
    yield from _texts("goal.nonGoals", raw.goal.non_goals)


def _constraints(raw: RawPlan) -> Problems:
    texts = [each.text for each in raw.constraints]
    yield from _something("constraints", texts)
    yield from _texts("constraints", texts, key=".text")


def _alternatives(alternatives: RawAlternatives) -> Problems:
    path = "alternatives.options"
    names = [option.name for option in alternatives.options]
    yield from _at_least(2, path, names)
    yield from _texts(path, names, MAX_NAME, key=".name")
    for index, option in enumerate(alternatives.options):
        yield from _text(f"{path}[{index}].pros", option.pros)
        yield from _text(f"{path}[{index}].cons", option.cons)
    chosen = alternatives.chosen
    yield from _text("alternatives.chosen", chosen, MAX_NAME)
    if folded(chosen) and folded(chosen) not in map(folded, names):
        message = phrase("plan.unknown_option", name=quote(chosen))
        yield problem("alternatives.chosen", Rule.UNKNOWN_OPTION, message)
    yield from _text("alternatives.reason", alternatives.reason)


def _tasks(tasks: Sequence[RawTask]) -> Problems:
    yield from _at_least(2, "tasks", tasks)
    ids = {task.id for task in tasks}
    for index, task in enumerate(tasks):
        yield from _task(f"tasks[{index}]", task)
        yield from _dependencies(f"tasks[{index}].dependsOn", task, ids)
    for index in _repeats([task.id for task in tasks]):
        message = phrase("plan.duplicate_id", id=quote(tasks[index].id))
        yield problem(f"tasks[{index}].id", Rule.DUPLICATE, message)
    # A title alone may well recur: "Take a backup", before and after.
    for index in _repeats([_folded_pair(task.title, task.done_when) for task in tasks]):
        yield _duplicate(f"tasks[{index}].title", tasks[index].title)
    yield from _circles(tasks)


def _task(path: str, task: RawTask) -> Problems:
    yield from _text(f"{path}.id", task.id, MAX_NAME)
    if folded(task.id) and not TASK_ID.fullmatch(task.id):
        yield problem(f"{path}.id", Rule.BAD_ID, phrase("plan.bad_id", id=quote(task.id)))
    yield from _text(f"{path}.title", task.title, MAX_NAME)
    yield from _something(f"{path}.assumeReasons", task.assume_reasons)
    yield from _texts(f"{path}.assumeReasons", task.assume_reasons)
    faults = list(_text(f"{path}.doneWhen", task.done_when))
    yield from faults or _observable(f"{path}.doneWhen", task.done_when)
    yield from _texts(f"{path}.artifacts", task.artifacts, MAX_NAME)
    yield from _filled(f"{path}.steps", [step.title for step in task.steps])
    for key, text in (("owner", task.owner), ("due", task.due)):
        yield from _text(f"{path}.{key}", text, MAX_NAME) if text else ()
    if is_ambiguous(task.due, task.title) or is_impossible(task.due):
        code = "plan.no_such_date" if is_impossible(task.due) else "plan.ambiguous_date"
        yield problem(f"{path}.due", Rule.UNCLEAR_DATE, phrase(code, text=quote(task.due)))


def _dependencies(path: str, task: RawTask, ids: Collection[str]) -> Problems:
    yield from _texts(path, task.depends_on, MAX_NAME)
    for index, other in enumerate(task.depends_on):
        if other and other == task.id:
            message = phrase("plan.self_dependency", id=quote(other))
            yield problem(f"{path}[{index}]", Rule.SELF_DEPENDENCY, message)
        elif folded(other) and other not in ids:
            message = phrase("plan.unknown_dependency", id=quote(other))
            yield problem(f"{path}[{index}]", Rule.UNKNOWN_TASK, message)


def _circles(tasks: Sequence[RawTask]) -> Problems:
    index_of = {task.id: index for index, task in enumerate(tasks)}
    for circle in circles({task.id: task.depends_on for task in tasks}):
        message = phrase("plan.cycle", circle=" → ".join(map(quote, [*circle, circle[0]])))
        yield problem(f"tasks[{index_of[circle[0]]}].dependsOn", Rule.CYCLE, message)


def _verification(raw: RawPlan) -> Problems:
    entries = raw.verification
    ids = dict.fromkeys(task.id for task in raw.tasks)
    observable = cache(is_observable)  # tasks may share a check
    yield from _at_least(1, "verification", entries)
    for index, entry in enumerate(entries):
        yield from _verification_entry(f"verification[{index}]", entry, ids, observable)
    for index in _repeats([(x.task, _folded_pair(x.check, x.expected)) for x in entries]):
        yield _duplicate(f"verification[{index}].check", entries[index].check)
    covered = {task for entry in entries for task in entry.tasks}
    uncovered = [quote(task_id) for task_id in ids if task_id and task_id not in covered]
    if entries and uncovered and WHOLE_PLAN not in covered:
        message = phrase("plan.uncovered", ids=", ".join(uncovered))
        yield problem("verification", Rule.UNCOVERED, message)


def _verification_entry(
    path: str, entry: RawVerification, ids: Collection[str], observable: Callable[[str], bool]
) -> Problems:
    unknown = [task for task in entry.tasks if task not in ids]
    if unknown and entry.task != WHOLE_PLAN:
        message = phrase("plan.unknown_verified_task", id=quote(", ".join(unknown)))
        yield problem(f"{path}.task", Rule.UNKNOWN_TASK, message)
    faults = [*_text(f"{path}.check", entry.check), *_text(f"{path}.expected", entry.expected)]
    criterion = f"{entry.check}; {entry.expected}"
    yield from faults or _observable(f"{path}.expected", criterion, observable)


def _observable(path: str, criterion: str, test: Callable[[str], bool] = is_observable) -> Problems:
    if not test(criterion):
        message = phrase("plan.not_observable", text=quote(criterion))
        yield problem(path, Rule.NOT_OBSERVABLE, message).but(criterion=criterion)


def _at_least(count: int, path: str, items: Sequence[object]) -> Problems:
    if len(items) < count:
        yield gap(path, Rule.TOO_FEW)


def _something(path: str, texts: Sequence[str]) -> Problems:
    """Ask for at least one item that counts."""
    if not any(counts(path, text) for text in texts):
        lack = gap(path, Rule.TOO_FEW)
        if texts:
            why = phrase("plan.does_not_count", text=quote(texts[0]), request=lack.message)
            lack = lack.but(message=why)
        yield lack


def _text(path: str, text: str, limit: int = MAX_PROSE) -> Problems:
    if not folded(text):
        yield gap(path, Rule.BLANK)
    elif len(text) > limit:
        yield problem(path, Rule.TOO_LONG, phrase("plan.too_long", count=len(text), limit=limit))


def _texts(path: str, texts: Sequence[str], limit: int = MAX_PROSE, key: str = "") -> Problems:
    for index, text in enumerate(texts):
        yield from _text(f"{path}[{index}]{key}", text, limit)
    for index in _repeats([folded(text) for text in texts]):
        yield _duplicate(f"{path}[{index}]{key}", texts[index])


def _filled(path: str, texts: Sequence[str]) -> Problems:
    """The items of an optional list may repeat, and have no limit but the plan's."""
    return (gap(f"{path}[{i}]", Rule.BLANK) for i, text in enumerate(texts) if not folded(text))


def _repeats(values: Sequence[Hashable]) -> Iterator[int]:
    """Yield the index of each value that came before. Blanks have a rule of their own."""
    seen = set()
    for index, value in enumerate(values):
        if value and value in seen:
            yield index
        seen.add(value)


def _folded_pair(one: str, other: str) -> str:
    return f"{folded(one)} {folded(other)}".strip()


def _duplicate(path: str, text: str) -> Problem:
    return problem(path, Rule.DUPLICATE, phrase("plan.duplicate", text=quote(text)))
