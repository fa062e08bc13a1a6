"""Answers of earlier runs, so that a run can be resumed and only a changed prompt is asked anew."""

import hashlib
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from core.prompts.prompt import Answer, Prompt
from core.records import Record


class Cached(Record):
    """The model's own words, so that each run reads them by the rules of its day."""

    answer: Answer
    latency_ms: int


class AnswerCache:
    """A JSON Lines file that grows by one answer at a time. Failed calls are not kept."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.recalled = 0
        self._path = path
        self._earlier: dict[str, Cached] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not fresh:
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # An interruption may have cut a line short.
                    key, cached = json.loads(line)
                    self._earlier[key] = Cached.model_validate(cached)

    async def recall(
        self, model: object, prompt: Prompt, ask: Callable[[Prompt], Awaitable[Answer]]
    ) -> Cached:
        """Return what this model said to this prompt before, or else `ask` and keep that."""
        key = hashlib.sha256(json.dumps([model, asdict(prompt)]).encode()).hexdigest()
        if key in self._earlier:
            self.recalled += 1
            return self._earlier[key]
        started = time.monotonic()
        answer = await ask(prompt)
        cached = Cached(answer=answer, latency_ms=round((time.monotonic() - started) * 1000))
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps([key, cached.model_dump()])}")
        return cached
