"""What units have written before they vote. It is kept in this process, and never counted."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from core.council.decision import Decision
from core.council.partial_reply import prose_so_far
from core.council.units import Unit
from core.llm.streaming import OnText
from core.records import Scope

Writer = tuple[str, Unit]
"""A decision's key, and one of its units."""


class Partials:
    def __init__(self) -> None:
        self._watchers: Counter[Scope] = Counter()
        self._replies: dict[tuple[Scope, Writer], str] = {}

    @contextmanager
    def watching(self, scope: Scope) -> Iterator[None]:
        self._watchers[scope] += 1
        try:
            yield
        finally:
            self._watchers -= Counter([scope])

    @contextmanager
    def writing(self, decision: Decision, unit: Unit) -> Iterator[OnText | None]:
        """None where nobody watches, or a poll hides the council, so that nothing is streamed."""
        place = (decision.scope, (decision.key, unit))
        shown = self._watchers[decision.scope] and not (decision.poll and decision.poll.blind)
        try:
            yield partial(self._replies.__setitem__, place) if shown else None
        finally:
            self._replies.pop(place, None)

    def of(self, scope: Scope) -> dict[Writer, str]:
        """The prose that each unit has written so far."""
        replies = self._replies.items()
        return {writer: prose_so_far(reply) for (place, writer), reply in replies if place == scope}
