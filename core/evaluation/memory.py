"""Answers of earlier runs, so that a run can be resumed and only a changed prompt is asked anew."""

import hashlib
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from core.council.matter import Ruling
from core.council.opinion import Opinion
from core.llm.model import Prompt

Result = TypeVar("Result", Opinion, Ruling)


class Memory:
    """A JSON Lines file that grows by one answer at a time. Failures are not kept."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.recalled = 0
        self._path = path
        self._earlier: dict[str, Any] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not fresh:
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # An interruption may have cut a line short.
                    self._earlier.update(json.loads(line))

    async def recall(
        self,
        kind: type[Result],
        model: object,
        prompt: Prompt,
        ask: Callable[[], Awaitable[Result]],
    ) -> Result:
        """Return what this model said to this prompt before, or else `ask` and keep that."""
        key = hashlib.sha256(json.dumps([model, asdict(prompt)]).encode()).hexdigest()
        if key in self._earlier:
            self.recalled += 1
            return kind.model_validate(self._earlier[key])
        result = await ask()
        if result.error is None:
            self._keep(key, result.model_dump(mode="json"))
        return result

    def _keep(self, key: str, result: dict[str, Any]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps({key: result}, ensure_ascii=False)}")
