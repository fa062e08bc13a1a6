"""What a reader makes of a text."""

from dataclasses import dataclass, field

from core.method.problems import FormField, Problem, outwards


@dataclass
class Reading:
    data: object = None
    """The plan as JSON values, right or wrong."""
    problems: list[Problem] = field(default_factory=list)
    """What could not be read into `data`."""
    places: dict[str, tuple[FormField | None, int]] = field(default_factory=dict)
    """Each path's line, and the form field that holds the line where the path does not tell."""

    def locate(self, problem: Problem) -> Problem:
        """Point a problem at its own line or, if the part is missing, at the line it belongs to."""
        for path in outwards(problem.path):
            if place := self.places.get(path):
                return problem.but(field=place[0] or problem.field, line=place[1])
        return problem
