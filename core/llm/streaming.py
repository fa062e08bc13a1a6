"""Putting a streamed reply together, into the response that a plain request would have got."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from core.llm.response import filled_fields

STREAMED = {"stream": True, "stream_options": {"include_usage": True}}

OnText = Callable[[str], None]
"""Is given all of the reply so far."""

listener: ContextVar[OnText | None] = ContextVar("listener", default=None)
"""A task sets it to see its own calls' replies as they grow."""


class StreamedReply:
    def __init__(self, on_text: OnText) -> None:
        self._on_text = on_text
        self._unread = b""
        self._message: dict[str, str] = defaultdict(str)
        self._choice: dict[str, Any] = {}
        self._body: dict[str, Any] = {}
        self._understood = True

    def feed(self, chunk: bytes) -> None:
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        for line in lines:
            data = line.removeprefix(b"data:").strip()
            if line.startswith(b"data:") and data != b"[DONE]":
                try:
                    self._take(json.loads(data))
                except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
                    self._understood = False
        self._on_text(self._message["content"])

    def whole(self) -> bytes:
        """Empty if the stream broke off, or held anything that may have changed the reply."""
        self.feed(b"\n")
        if not (self._understood and self._choice.get("finish_reason")):
            return b""
        choice = self._choice | {"message": self._message}
        return json.dumps(self._body | {"choices": [choice]}).encode()

    def _take(self, event: dict[str, Any]) -> None:
        self._body |= {name: value for name, value in event.items() if value}
        for choice in (event.get("choices") or [])[:1]:
            self._choice |= {name: value for name, value in choice.items() if value}
            for name, piece in filled_fields(choice.get("delta")).items():
                if name == "content" or isinstance(piece, str):
                    self._message[name] += piece
