"""The parts that a draft lacks, and filling in those and no others."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from core.locales import Language, Phrase, phrase, say
from core.method.checking import Checked
from core.method.plan import (
    WHOLE_PLAN,
    RawConstraint,
    RawOption,
    RawPlan,
    RawTask,
    RawVerification,
)
from core.method.problems import Problem, Rule, outwards, quote
from core.method.rules import content_problems, counts
from core.method.text import folded, new_id
from core.method.writing import to_fields
from core.records import Record

CHOICES = {
    "kind": ("hard", "soft"),
    "reversible": ("yes", "no"),
    "confidence": ("high", "medium", "low"),
}
# Writing the draft anew would lose or overrule what these problems are about.
_FOR_THE_AUTHOR = (Rule.EXTRA, Rule.TYPE, Rule.UNCLEAR_CHOICE)
_GAPS = (Rule.BLANK, Rule.TOO_FEW, Rule.MISSING, Rule.ENUM, Rule.UNCOVERED)
_INDEX = re.compile(r"\[(\d+)\]")
_LABELS = {
    "statement": "method.goal",
    "nonGoals": "suggest.non_goal",
    "text": "suggest.constraint",
    "kind": "suggest.constraint",
    "name": "suggest.option",
    "pros": "suggest.pros",
    "cons": "suggest.cons",
    "chosen": "method.choice",
    "reason": "suggest.reason",
    "title": "suggest.task",
    "assumeReasons": "suggest.fails_if",
    "doneWhen": "suggest.done_when",
    "check": "suggest.check",
    "expected": "suggest.expected",
    "reversible": "suggest.reversible",
    "confidence": "suggest.confidence",
}


class Part(Record):
    """One text that every plan must have. While it is blank, it is a gap."""

    path: str
    """Such as `tasks[1].doneWhen`."""
    about: str = ""
    """The task, option, constraint or check that it belongs to."""
    text: str = ""

    @property
    def name(self) -> str:
        return _name(self.path)

    @property
    def key(self) -> str:
        """The path without brackets, which some providers refuse in a schema."""
        return _INDEX.sub(r".\1", self.path)

    @property
    def label(self) -> Phrase:
        return phrase(_LABELS[self.name])


def is_gap(problem: Problem) -> bool:
    return problem.rule in _GAPS


def why_no_suggestions(checked: Checked) -> Phrase | None:
    if unread := next((each for each in checked.problems if each.rule in _FOR_THE_AUTHOR), None):
        return phrase("suggest.mend_first", problem=unread.message)
    if not (any(map(is_gap, checked.problems)) and gaps(with_blanks(checked.raw))):
        return phrase("suggest.nothing_missing")
    if not any(text for _, _, text in _texts(checked.raw)) and not checked.raw.notes:
        return phrase("plan.empty")
    return None


def with_blanks(raw: RawPlan) -> RawPlan:
    """Add a blank item to each list that is too short."""
    options, chosen = raw.alternatives.options, raw.alternatives.chosen
    if chosen and not options:
        options = (RawOption(name=chosen),)
    taken = {task.id for task in raw.tasks}
    tasks = tuple(
        task.but(
            id=task.id or new_id(task.title, number, taken),
            assume_reasons=_with_blank("assumeReasons", task.assume_reasons),
        )
        for number, task in enumerate((*raw.tasks, *[RawTask()] * (2 - len(raw.tasks))), 1)
    )
    covered = {task for entry in raw.verification for task in entry.tasks}
    is_covered = WHOLE_PLAN in covered or covered >= {task.id for task in tasks}
    is_limited = any(counts("constraints", each.text) for each in raw.constraints)
    return raw.but(
        goal=raw.goal.but(non_goals=_with_blank("nonGoals", raw.goal.non_goals)),
        constraints=raw.constraints if is_limited else (*raw.constraints, RawConstraint()),
        alternatives=raw.alternatives.but(options=(*options, *[RawOption()] * (2 - len(options)))),
        tasks=tasks,
        verification=raw.verification if is_covered else (*raw.verification, RawVerification()),
    )


def gaps(raw: RawPlan) -> list[Part]:
    blank = ((path, about) for path, about, text in _texts(raw) if not folded(text))
    return [Part(path=path, about=quote(about)) for path, about in blank]


def proposed(asked: Iterable[Part], reply: Mapping[str, object]) -> Iterator[Part]:
    """Take from a reply what it was asked for, and nothing else."""
    for part in asked:
        value = reply.get(part.key)
        if isinstance(value, bool):
            value = "yes" if value else "no"
        text = " ".join(value.split()) if isinstance(value, str) else ""
        if part.name in CHOICES:
            text = text.lower() if text.lower() in CHOICES[part.name] else ""
        if (text and counts(part.path, text)) or (text == "no" and part.name == "reversible"):
            yield part.but(text=text)


def filled(raw: RawPlan, suggestions: Iterable[Part]) -> RawPlan:
    """A suggestion for a part that is not blank is ignored."""
    data, blank = raw.model_dump(mode="json"), {part.path for part in gaps(raw)}
    for each in (each for each in suggestions if each.path in blank):
        *steps, last = (int(step) if step.isdecimal() else step for step in each.key.split("."))
        holder: Any = data
        for step in steps:
            holder = holder[step]
        holder[last] = each.text == "yes" if last == "reversible" else each.text
    return RawPlan.model_validate(data)


def faults(raw: RawPlan, suggestions: Sequence[Part]) -> dict[str, Phrase]:
    """Why each suggestion that breaks a rule does so, by its path."""
    paths = {each.path for each in suggestions}
    found = content_problems(filled(raw, suggestions))
    return {path: each.message for each in found for path in outwards(each.path) if path in paths}


def marked_fields(raw: RawPlan, suggestions: Sequence[Part], language: Language) -> dict[str, str]:
    """The filled draft as the form's fields. A comment marks each line with a suggestion."""
    mark = f" <!-- {say(language, 'suggest.mark')} -->"
    written = filled(raw, suggestions)
    own = {line for text in to_fields(raw, language).values() for line in text.split("\n")}
    return {
        field: "\n".join(line if line in own else line + mark for line in text.split("\n"))
        for field, text in to_fields(written, language).items()
    }


def unchanged(suggestions: Iterable[Part], raw: RawPlan) -> list[Part]:
    """The suggestions that the draft still holds, wherever they have been moved to."""
    held = Counter((_name(path), text) for path, _, text in _texts(raw))
    kept = []
    for each in suggestions:
        if held[each.name, each.text]:
            held[each.name, each.text] -= 1
            kept.append(each)
    return kept


def _name(path: str) -> str:
    return path.rpartition(".")[2].partition("[")[0]


def _texts(raw: RawPlan) -> Iterator[tuple[str, str, str]]:
    """Each part's path, subject and text. Those that depend on each other stay together."""
    yield "goal.statement", "", raw.goal.statement
    for i, text in enumerate(raw.goal.non_goals):
        yield f"goal.nonGoals[{i}]", "", text
    for i, constraint in enumerate(raw.constraints):
        yield f"constraints[{i}].text", "", constraint.text
        yield f"constraints[{i}].kind", constraint.text, constraint.kind.replace("undecided", "")
    for i, option in enumerate(raw.alternatives.options):
        yield f"alternatives.options[{i}].name", "", option.name
        yield f"alternatives.options[{i}].pros", option.name, option.pros
        yield f"alternatives.options[{i}].cons", option.name, option.cons
    yield "alternatives.chosen", "", raw.alternatives.chosen
    yield "alternatives.reason", raw.alternatives.chosen, raw.alternatives.reason
    for i, entry in enumerate(raw.verification):
        yield f"verification[{i}].check", entry.task.replace(WHOLE_PLAN, ""), entry.check
        yield f"verification[{i}].expected", entry.check, entry.expected
    yield "reversible", "", {True: "yes", False: "no", None: ""}[raw.reversible]
    yield "confidence", "", raw.confidence
    for i, task in enumerate(raw.tasks):
        about = task.title or task.id
        yield f"tasks[{i}].title", task.id, task.title
        for j, text in enumerate(task.assume_reasons):
            yield f"tasks[{i}].assumeReasons[{j}]", about, text
        yield f"tasks[{i}].doneWhen", about, task.done_when


def _with_blank(path: str, texts: tuple[str, ...]) -> tuple[str, ...]:
    return texts if any(counts(path, text) for text in texts) else (*texts, "")
