"""Finding the JSON object in a model's reply."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from core.locales import Refusal, phrase
from core.prompts.prompt import Answer

MAX_DEPTH = 32
MAX_CANDIDATES = 32  # keeps the search linear in the length of the reply

_THOUGHT = "(?:think|thinking|thought|reasoning)>"
_LANDMARK = re.compile(rf'</?{_THOUGHT}|\{{(?=\s*+["}}])', re.I)
_THOUGHT_END = re.compile(f"</{_THOUGHT}", re.I)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.S)
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Unreadable(Refusal):
    """The reply holds no usable object. The reason says what was wrong with it."""


def read_object(answer: Answer) -> dict[str, Any]:
    """Return the first JSON object outside the model's thinking, whatever surrounds it."""
    objects = list(_parsed(_candidates(answer.text)))
    if objects:
        return next(filter(None, objects), {})
    if answer.cut:
        raise Unreadable(phrase("model.cut"))
    if not answer.text.strip():
        raise Unreadable(phrase("model.blank"))
    raise Unreadable(phrase("model.no_json"))


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases and UTF-8 refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def _candidates(text: str) -> list[str]:
    """List the outermost braced spans. A tag inside one is only text."""
    spans: list[str] = []
    position = 0
    for _ in range(MAX_CANDIDATES):
        mark = _LANDMARK.search(text, position)
        if mark is None:
            break
        if mark[0].startswith("</"):
            # Some chat templates open the thought themselves, so only its end shows.
            spans.clear()
            position = mark.end()
        elif mark[0] == "{" and (end := _object_end(text, mark.start())):
            spans.append(text[mark.start() : end])
            position = end
        elif thought_end := _THOUGHT_END.search(text, mark.end()):
            position = thought_end.start() if mark[0] == "{" else thought_end.end()
        else:
            break
    return spans


def _object_end(text: str, start: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth == 0:
            return token.end()
        if depth > MAX_DEPTH:
            break
    return None


def _parsed(spans: list[str]) -> Iterator[dict[str, Any]]:
    for span in spans:
        try:
            yield _cleaned(json.loads(span, strict=False))
        except ValueError:
            continue


def _cleaned(value: Any) -> Any:
    match value:
        case str():
            return storable(value)
        case float() if not math.isfinite(value):
            return None
        case list():
            return [_cleaned(item) for item in value]
        case dict():
            return {storable(key): _cleaned(item) for key, item in value.items()}
    return value
