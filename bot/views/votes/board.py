"""The board of terminal mode: its readout, and the shape that the picture and the terminal share.

The board is WIDTH by HEIGHT square units, counted from its top left corner.
"""

from dataclasses import dataclass

from bot.chat.cards import Colour
from core.council.decision import Decision
from core.council.units import Tier, Unit, Verdict

Point = tuple[float, float]

BLACK, ORANGE = "#07090c", "#ff8c2e"
WIDTH, HEIGHT = 60, 32
HUB: Point = (30, 20.5)
"""The middle of the triangle, where the name MAGI stands."""


@dataclass(frozen=True)
class Shield:
    unit: Unit
    corners: tuple[Point, ...]
    """Clockwise, and convex."""
    centre: Point
    """Where its words stand."""

    def covers(self, point: Point) -> bool:
        x, y = point
        edges = zip(self.corners, (*self.corners[1:], self.corners[0]), strict=True)
        return all((x2 - x1) * (y - y1) >= (y2 - y1) * (x - x1) for (x1, y1), (x2, y2) in edges)


SHIELDS = (
    Shield(Unit.MELCHIOR, ((40, 18), (58, 18), (58, 32), (33, 32), (33, 25)), (47, 25)),
    Shield(Unit.BALTHASAR, ((19, 0), (41, 0), (41, 10), (35, 16), (25, 16), (19, 10)), (30, 7)),
    Shield(Unit.CASPER, ((2, 18), (20, 18), (27, 25), (27, 32), (2, 32)), (13, 25)),
)
LINKS: tuple[tuple[Point, Point], ...] = (
    ((23, 13), (17, 19)),
    ((37, 13), (43, 19)),
    ((26, 29), (34, 29)),
)
"""The lines that join the shields, and end beneath them."""


def readout(decision: Decision) -> list[str]:
    """The decision's number, key, length in characters, counting rule and tier."""
    return [
        f"CODE:{decision.seq:04d}",
        f"FILE:{decision.key[:8].upper()}",
        f"EXTENTION:{len(decision.question) + len(decision.context):04d}",
        f"EX_MODE:{_counting_rule(decision)}",
        f"PRIORITY:{decision.criticality.upper()}",
    ]


def shield_word(decision: Decision, unit: Unit) -> str:
    """Like the readout, the words on the board are the same in every language."""
    opinion = decision.opinion_of(unit)
    if opinion is None:
        return "ANALYZING"
    if opinion.ranking and not decision.closed:
        return "RANKED"
    return "FAILED" if opinion.failed else opinion.stance.upper()


def verdict_word(decision: Decision) -> str:
    return decision.verdict or ("NO VERDICT" if decision.closed else "DELIBERATING")


def needs_meaning(decision: Decision) -> bool:
    """The verdict's word alone would hide a failure, or which option won."""
    return decision.decided_by_failure or bool(decision.options)


def verdict_colour(decision: Decision) -> Colour:
    if decision.verdict is None:
        return Colour.GREY if decision.closed else Colour.AMBER
    return Colour.BLUE if decision.verdict is Verdict.APPROVE else Colour.RED


def _counting_rule(decision: Decision) -> str:
    if decision.criticality is Tier.CRITICAL:
        return "UNANIMITY"
    return "WEIGHTED" if decision.weights else "MAJORITY"
