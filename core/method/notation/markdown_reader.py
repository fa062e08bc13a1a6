"""Reading a plan from the sections of its Markdown."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from core.locales import phrase
from core.method.limits import limit_tasks
from core.method.notation import heads, words
from core.method.notation.clauses import parted
from core.method.notation.entries import Entry, Value, entries, plain_items, unwrap
from core.method.notation.lines import Line, is_json_member, labelled, unescape, with_list_numbers
from core.method.notation.outline import Role, Row
from core.method.notation.reading import Reading
from core.method.notation.references import OptionIndex, TaskIndex, TaskName
from core.method.problems import Problem, Rule, problem, quote
from core.method.text import new_id

Json = dict[str, Any]

_PATHS_OF_SECTION = {
    "goal": ["goal"],
    "non_goals": ["goal.nonGoals"],
    "constraints": ["constraints"],
    "options": ["alternatives.options"],
    "choice": ["alternatives"],
    "tasks": ["tasks"],
    "verification": ["verification"],
    "assessment": ["reversible", "confidence"],
}
_STATUS_OF_BOX: dict[str | None, str] = {
    **{box.strip(): status for status, box in words.BOXES.items()},
    **dict.fromkeys("X✓✔☑✅", "completed"),
    **dict.fromkeys("/>", "in_progress"),
}
_BEFORE_REMARK = re.compile(r"[,，、;；。(（:：]|\.\s|\s[-–—]\s")


def read(rows: Iterable[Row]) -> Reading:
    return _Reader(rows).read()


class _Reader:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._reading = Reading()
        self._lines: dict[str, list[Line]] = defaultdict(list)
        for row in rows:
            self._take(row)
        for section, lines in self._lines.items():
            self._lines[section] = with_list_numbers(lines)

    def read(self) -> Reading:
        tasks = self._entries("tasks", self._lines["tasks"], words.TASK_LABELS, "plan.not_in_task")
        limit_tasks(len(tasks))
        names = _task_names(tasks)
        index = TaskIndex(names)
        self._reading.data = {
            "goal": self._goal(),
            "constraints": self._constraints(),
            "alternatives": self._alternatives(),
            "tasks": [
                self._task(f"tasks[{position}]", entry, names[position], index)
                for position, entry in enumerate(tasks)
            ],
            "verification": self._verification(index),
            **self._assessment(),
        }
        return self._reading

    def _take(self, row: Row) -> None:
        line, section = row.line, row.section
        if row.role is Role.HEADING:
            for path in _PATHS_OF_SECTION[section]:
                self._place(path, line)
        if line.is_empty or row.role is Role.TITLE or (row.role is Role.HEADING and not line.text):
            return
        if row.role is Role.STRAY:
            self._report("", line, _why_stray(row))
        elif section == "verification" and self._assesses(line):
            self._lines["assessment"].append(line)
        else:
            self._lines[section].append(line)

    def _assesses(self, line: Line) -> bool:
        """The assessment needs no heading."""
        above = self._lines["assessment"][-1:]
        awaited = any(x.text.endswith((":", "：")) and x.number + 1 == line.number for x in above)
        return awaited or labelled(line.text, words.ASSESSMENT_LABELS) is not None

    def _goal(self) -> Json:
        statement = self._prose("goal.statement", self._lines["goal"], "plan.one_goal")
        non_goals = self._placed("goal.nonGoals", plain_items(self._lines["non_goals"]))
        return {"statement": unescape(statement), "nonGoals": list(map(unescape, non_goals))}

    def _constraints(self) -> list[Json]:
        found = list(heads.constraints(parted(self._lines["constraints"], words.KINDS)))
        self._placed("constraints", [value for _, value in found])
        return [{"text": value.text, "kind": kind} for kind, value in found]

    def _alternatives(self) -> Json:
        path, lines, choice = "alternatives.options", self._lines["options"], self._lines["choice"]
        if not choice and _ends_with_choice(lines):
            lines, choice = lines[:-1], lines[-1:]
        found = self._entries(path, lines, words.OPTION_LABELS, "plan.not_in_option")
        options = [self._option(f"{path}[{index}]", entry) for index, entry in enumerate(found)]
        chosen, reason = self._choice(choice, _option_index(found))
        return {"options": options, "chosen": chosen, "reason": reason}

    def _option(self, path: str, entry: Entry) -> Json:
        return {
            "name": heads.option_name(entry.head.text),
            "pros": self._joined(f"{path}.pros", entry.values("pros")),
            "cons": self._joined(f"{path}.cons", entry.values("cons")),
        }

    def _choice(self, lines: Sequence[Line], options: OptionIndex) -> tuple[str, str]:
        tagged, untagged = self._by_label("alternatives.", lines, words.CHOICE_LABELS)
        if "chosen" not in tagged:
            # The name may have a line to itself, above the reason.
            if untagged[1:] and options.find(untagged[0].text):
                self._place("alternatives.chosen", untagged[0])
                tagged["chosen"] = untagged.pop(0).text
            else:
                tagged["chosen"] = self._prose("alternatives.chosen", untagged, "plan.one_choice")
                untagged = []
        chosen, reason = options.split_choice(tagged["chosen"])
        more = self._prose("alternatives.reason", untagged, "plan.one_choice")
        return chosen, unwrap([reason, unescape(tagged.get("reason", "")), unescape(more)])

    def _task(self, path: str, entry: Entry, name: TaskName, index: TaskIndex) -> Json:
        after = _pieces(entry.values("after"), index.dependencies)
        artifacts = _pieces(entry.values("artifacts"), heads.split_artifacts)
        failures = self._placed(f"{path}.assumeReasons", entry.values("fails_if"))
        status = self._single(f"{path}.status", entry, "status")
        boxed = _STATUS_OF_BOX.get(entry.head.line.box, "pending")
        return {
            "id": name.id,
            "title": name.title,
            "status": words.STATUSES.meaning(status) or status or boxed,
            "dependsOn": self._placed(f"{path}.dependsOn", after),
            "assumeReasons": list(map(unescape, failures)),
            "doneWhen": self._single(f"{path}.doneWhen", entry, "done_when"),
            "artifacts": self._placed(f"{path}.artifacts", artifacts),
        }

    def _verification(self, index: TaskIndex) -> list[Json]:
        lines, labels = self._lines["verification"], words.VERIFICATION_LABELS
        checks: list[Json] = []
        for entry in self._entries("verification", lines, labels, "plan.not_in_check"):
            tasks, check = index.split_check(entry.head.text)
            expected = self._single(f"verification[{len(checks)}].expected", entry, "expect")
            for task in dict.fromkeys(tasks):
                self._place(f"verification[{len(checks)}]", entry.head.line)
                checks.append({"task": task, "check": check, "expected": expected})
        return checks

    def _assessment(self) -> Json:
        tagged, untagged = self._by_label("", self._lines["assessment"], words.ASSESSMENT_LABELS)
        for line in untagged:
            self._report("", line, "plan.not_in_assessment")
        answer = self._one_word("reversible", tagged, words.ANSWERS)
        confidence = self._one_word("confidence", tagged, words.CONFIDENCES)
        given = {"reversible": answer and answer == "yes", "confidence": confidence}
        return {key: value for key, value in given.items() if value is not None}

    def _one_word(self, path: str, tagged: dict[str, str], allowed: words.Words) -> str | None:
        """A plan has no room for a remark on the word, and its author should know."""
        text = tagged.get(path, "")
        word = _BEFORE_REMARK.split(text, maxsplit=1)[0]
        meaning = allowed.meaning(word)
        if meaning and not allowed.meaning(text):
            message = phrase("plan.remark", word=quote(word), remark=quote(text[len(word) :]))
            found = problem(path, Rule.UNPLACED, message)
            self._reading.problems.append(self._reading.locate(found))
        return meaning

    def _entries(
        self, path: str, lines: Sequence[Line], labels: words.Words, complaint: str
    ) -> list[Entry]:
        found, strays = entries(parted(lines, labels), labels)
        for line in strays:
            self._report(path, line, complaint)
        self._placed(path, [entry.head for entry in found])
        return found

    def _by_label(
        self, prefix: str, lines: Sequence[Line], labels: words.Words
    ) -> tuple[dict[str, str], list[Line]]:
        """Sort lines into the value of each label, and those with no label."""
        tagged: dict[str, str] = {}
        untagged = []
        label = ""
        for line in parted((line for line in lines if line.text), labels):
            match labelled(line.text, labels):
                case label, _ if tagged.get(label):
                    self._report(prefix + label, line, "plan.repeated_label", Rule.REPEATED)
                case label, text:
                    tagged[label] = text
                    self._place(prefix + label, line)
                case None if label and not tagged[label]:
                    tagged[label] = line.text
                case None:
                    untagged.append(line)
        return tagged, untagged

    def _prose(self, path: str, lines: Sequence[Line], complaint: str) -> str:
        """Read one text that may be wrapped. A further bullet could mean anything."""
        lines = [line for line in lines if line.text]
        for line in lines[:1]:
            self._place(path, line)
        for line in (line for line in lines[1:] if line.bullet):
            self._report(path, line, complaint)
        return unwrap([line.text for line in lines if line is lines[0] or not line.bullet])

    def _single(self, path: str, entry: Entry, label: str) -> str:
        """A second `done when` most likely belongs to a task whose own line is missing."""
        details = [detail for detail in entry.details if detail.label == label]
        for detail in details[:1]:
            self._place(path, detail.line)
        given = [detail for detail in details if detail.values]
        for detail in given[1:]:
            self._report(path, detail.line, "plan.repeated_label", Rule.REPEATED)
        return self._joined(path, given[0].values) if given else ""

    def _joined(self, path: str, values: Sequence[Value]) -> str:
        for value in values[:1]:
            self._place(path, value.line)
        return "\n".join(unescape(value.text) for value in values)

    def _placed(self, path: str, values: Sequence[Value]) -> list[str]:
        for index, value in enumerate(values):
            self._place(f"{path}[{index}]", value.line)
        return [value.text for value in values]

    def _place(self, path: str, line: Line) -> None:
        self._reading.places[path] = (line.field, line.number)

    def _report(self, path: str, line: Line, code: str, rule: Rule = Rule.UNPLACED) -> None:
        message = phrase(code, text=quote(line.raw))
        self._reading.problems.append(
            Problem(path=path, rule=rule, message=message, field=line.field, line=line.number)
        )


def _why_stray(row: Row) -> str:
    if is_json_member(row.line.raw):
        return "plan.left_from_json"
    if row.line.level:
        return "plan.unknown_heading"
    return "plan.outside_goal" if row.section == "goal" else "plan.no_section"


def _task_names(tasks: Sequence[Entry]) -> list[TaskName]:
    typed = [heads.split_task(task.head.text) for task in tasks]
    taken = {task_id for task_id, _ in typed}
    ordinals = [task.head.line.ordinal for task in tasks]
    return [
        TaskName(task_id or new_id(title, number, taken), title, ordinal or str(number))
        for number, ((task_id, title), ordinal) in enumerate(zip(typed, ordinals, strict=True), 1)
    ]


def _option_index(options: Sequence[Entry]) -> OptionIndex:
    names = [heads.option_name(option.head.text) for option in options]
    return OptionIndex(names, [option.head.line.ordinal for option in options])


def _ends_with_choice(lines: Sequence[Line]) -> bool:
    """With no heading for it, a last line that names an option again is the choice."""
    options, _ = entries(parted(lines[:-1], words.OPTION_LABELS), words.OPTION_LABELS)
    if not options:
        return False
    last, head = lines[-1], options[-1].head.line
    if last.indent > head.indent or last.bullet not in ("", head.bullet):
        return False
    if any(labelled(x.text, words.OPTION_LABELS) for x in parted([last], words.OPTION_LABELS)):
        return False
    index = _option_index(options)
    chosen, reason = index.split_choice(last.text)
    return bool(reason and index.find(chosen))


def _pieces(values: Sequence[Value], split: Callable[[str], list[str]]) -> list[Value]:
    return [Value(value.line, [piece]) for value in values for piece in split(value.text)]
