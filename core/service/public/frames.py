"""The frames of the event stream.

None is stored. A decision gives all of its frames so far, and a cursor says which a client has
had, so any replica can take a stream up where another left it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from core.council.decision import Decision, State
from core.council.units import Unit
from core.locales import Language, say
from core.service.public.votes import PublicOpinion, VoteAccepted, public_decision

Frame = dict[str, Any]

CURSOR_PATTERN = r"^[0-9]{1,9}(,[0-9]{1,9}:[0-9]{1,5})*$"
_PER_UNIT = 3
_FIRST_ANSWER = 1 + len(Unit)
_ENDING = _FIRST_ANSWER + _PER_UNIT * len(Unit)


@dataclass(frozen=True)
class Cursor:
    last_seq: int
    """The newest vote that the client has heard of."""
    unfinished: tuple[tuple[int, int], ...] = ()
    """Each vote whose end it has not had: its number, and a bit for each frame that it has."""

    def __str__(self) -> str:
        return ",".join((str(self.last_seq), *(f"{seq}:{had}" for seq, had in self.unfinished)))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The text must match CURSOR_PATTERN."""
        last_seq, *numbers = map(int, re.split("[,:]", text))
        return cls(last_seq, tuple(zip(numbers[::2], numbers[1::2], strict=True)))


def frames_after(cursor: Cursor, decisions: Iterable[Decision]) -> Iterator[tuple[Cursor, Frame]]:
    """What is new in these decisions, oldest first, each with the cursor that follows it."""
    last_seq, unfinished = cursor.last_seq, dict(cursor.unfinished)
    for decision in decisions:
        seq = decision.seq
        for place, frame in _frames(decision):
            if not (had := unfinished.get(seq, 0)) & 1 << place:
                last_seq, unfinished[seq] = max(last_seq, seq), had | 1 << place
                if place == _ENDING:
                    del unfinished[seq]
                yield Cursor(last_seq, tuple(unfinished.items())), {"id": decision.key, **frame}


def partial_frame(key: str, unit: Unit, text: str) -> Frame:
    """It holds all of the unit's text so far, so one that is missed does not matter."""
    return {"id": key, "type": "unit-delta", "unit": unit, "text": text, "partial": True}


def _frames(decision: Decision) -> Iterator[tuple[int, Frame]]:
    """Each with its place, which is the same in whatever order the units answer."""
    public = public_decision(decision)
    accepted = VoteAccepted.of(decision).model_dump(mode="json", exclude={"warnings"})
    yield 0, {"type": "vote", **accepted}
    for place, unit in enumerate(Unit, 1):
        yield place, {"type": "unit", "unit": unit, "state": "analyzing"}
    for opinion in public.opinions:
        if decision.closed or opinion.unit not in decision.at_work:
            first = _FIRST_ANSWER + _PER_UNIT * list(Unit).index(opinion.unit)
            yield from enumerate(_answer(opinion), first)
    if decision.state is State.DECIDED:
        result = public.model_dump(mode="json")
        yield _ENDING, {"type": "verdict", "displayId": decision.id, "result": result}
    elif decision.closed:
        code = "api.vote_failed" if decision.state is State.FAILED else "api.unvotable"
        yield _ENDING, {"type": "error", "message": say(Language.EN, code)}


def _answer(opinion: PublicOpinion) -> tuple[Frame, Frame, Frame]:
    unit = opinion.unit
    return (
        {"type": "unit", "unit": unit, "state": "error" if opinion.error else "output"},
        {"type": "unit-delta", "unit": unit, "text": opinion.error or opinion.reason},
        {"type": "unit-done", "unit": unit, "opinion": opinion.model_dump(mode="json")},
    )
