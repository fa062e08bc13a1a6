"""What a reader makes of a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.locales import Phrase, phrase
from core.method.notation.clauses import parted
from core.method.notation.entries import Entry, Value
from core.method.notation.lines import Line, labelled, unescape
from core.method.notation.words import Words
from core.method.problems import FormField, Problem, Rule, outwards, quote


@dataclass
class Reading:
    data: object = None
    """The plan as JSON values, right or wrong."""
    problems: list[Problem] = field(default_factory=list)
    """What could not be read into `data`."""
    places: dict[str, tuple[FormField | None, int]] = field(default_factory=dict)
    """Each path's line, and the form field that holds the line where the path does not tell."""
    notes: list[Line] = field(default_factory=list)
    """The lines that fit nowhere."""
    left_out: list[Phrase] = field(default_factory=list)
    """Names what is no part of the plan at all."""

    def place(self, path: str, line: Line) -> None:
        self.places[path] = (line.field, line.number)

    def placed(self, path: str, values: Sequence[Value]) -> list[str]:
        for index, value in enumerate(values):
            self.place(f"{path}[{index}]", value.line)
        return [value.text for value in values]

    def joined(self, path: str, values: Sequence[Value]) -> str:
        for value in values[:1]:
            self.place(path, value.line)
        return "\n".join(unescape(value.text) for value in values)

    def single(self, path: str, entry: Entry, label: str) -> str:
        """A second `done when` most likely belongs to a task whose own line is missing."""
        details = [detail for detail in entry.details if detail.label == label]
        for detail in details[:1]:
            self.place(path, detail.line)
        given = [detail for detail in details if detail.values]
        for detail in given[1:]:
            self.report(path, detail.line, "plan.repeated_label", Rule.REPEATED)
        return self.joined(path, given[0].values) if given else ""

    def by_label(
        self, prefix: str, lines: Sequence[Line], labels: Words
    ) -> tuple[dict[str, str], list[Line]]:
        """Sort lines into the value of each label, and those with no label."""
        tagged: dict[str, str] = {}
        untagged = []
        label = ""
        for line in parted((line for line in lines if line.text), labels):
            match labelled(line.text, labels):
                case label, _ if tagged.get(label):
                    self.report(prefix + label, line, "plan.repeated_label", Rule.REPEATED)
                case label, text:
                    tagged[label] = text
                    self.place(prefix + label, line)
                case None if label and not tagged[label]:
                    tagged[label] = line.text
                case None:
                    untagged.append(line)
        return tagged, untagged

    def report(self, path: str, line: Line, code: str, rule: Rule) -> None:
        """The line is also kept as a note, so that it survives if the draft is written anew."""
        message = phrase(code, text=quote(line.raw))
        self.notes.append(line)
        self.problems.append(
            Problem(path=path, rule=rule, message=message, field=line.field, line=line.number)
        )

    def locate(self, problem: Problem) -> Problem:
        """Point a problem at its own line or, if the part is missing, at the line it belongs to."""
        for path in outwards(problem.path):
            if place := self.places.get(path):
                return problem.but(field=place[0] or problem.field, line=place[1])
        return problem
