"""Finding the JSON object in a model's reply."""

import json
import math
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from core.locales import Refusal, phrase
from core.prompts.prompt import Answer

MAX_DEPTH = 32
MAX_CANDIDATES = 32  # keeps the search linear in the length of the reply

_THINKING = r"think|thought|reasoning|reflection|scratch|monologue|draft|思考|思维|推理"
_ANSWERING = r"final|answer|response|solution|output|回答|答案"


def _tag(start: str, words: str) -> str:
    """A marker with one of the words in it, in any model's brackets: <think>, [/THINK], ◁think▷."""
    return rf"[<\[◁【]\|?{start}[\w:-]{{0,20}}?(?:{words})[\w-]{{0,12}}\|?[>\]▷】]"


_END = r"(?:[/\\]|(?:end|stop)[ _-](?:of )?|(?=\w{1,20}_end\b))"
_BEGIN = rf"(?!{_END})(?:(?:begin|start) )?"
_OPENS = rf"{_tag(_BEGIN, f'{_THINKING}|analysis')}(?!\()|<\|channel\|?>(?:analysis|thought)"
_CLOSES = (
    rf"{_tag(_END, f'{_THINKING}|analysis')}|<\|channel\|>final|<channel\|>|assistantfinal"
    r"|<unused95>"
)
_LANDMARK = re.compile(rf'(?P<closes>{_CLOSES})|{_OPENS}|\{{(?=\s*+["}}])', re.I)
_THOUGHT_END = re.compile(rf"{_CLOSES}|{_tag(f'{_BEGIN}(?:final )?', _ANSWERING)}", re.I)
_ANSWER_END = re.compile(_tag(_END, f"{_ANSWERING}|json|result|tool"), re.I)

# For thinking under a marker that we do not know, or under a mere heading.
_HEADING = re.compile(rf"\W*+(?:here(?: is|'s| are) )?(?:my |a )?(?:{_THINKING})", re.I)
_ANY_END = re.compile(r"[<\[(◁【«][/|][^\n]{1,40}?[>\])▷】»]")
_ANSWER_LABEL = re.compile(
    rf"(?:\bfinal\b|最终|最終|(?:^|\n)\W{{0,8}}(?:here is )?(?:my |the )?(?:{_ANSWERING}))"
    r"[^\n]{0,20}\W{0,20}(?:json\s*)?\Z",
    re.I,
)
_LABEL_CHARS = 80
_NO_WORDS = re.compile(r"\W*+(?:json\W*+)?", re.I)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.S)
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Unreadable(Refusal):
    """The reply holds no usable object. The reason says what was wrong with it."""


class _Found(NamedTuple):
    value: dict[str, Any]
    start: int
    end: int


def read_object(answer: Answer) -> dict[str, Any]:
    """Return the JSON object that is the model's answer, and never a draft from its thinking."""
    text = answer.text
    start, objects = _outside_thinking(text)
    objects = [found for found in objects if found.value] or objects
    # A reply that was cut after some prose may still have been thinking.
    if objects and (not answer.cut or _NO_WORDS.fullmatch(text, start, objects[0].start)):
        return _final(text, start, objects)
    if answer.cut:
        raise Unreadable(phrase("model.cut"))
    if not text.strip():
        raise Unreadable(phrase("model.blank"))
    raise Unreadable(phrase("model.no_json"))


def is_one_object(text: str) -> bool:
    """Whether the text is a JSON object with no word around it."""
    start = text.find("{")
    end = _object_end(text, start) if start >= 0 else None
    return bool(end and _NO_WORDS.fullmatch(text[:start] + text[end:]))


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases and UTF-8 refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def _outside_thinking(text: str) -> tuple[int, list[_Found]]:
    """Where the reply proper starts, and its outermost objects. A tag inside one is only text."""
    objects: list[_Found] = []
    start = position = 0
    for _ in range(MAX_CANDIDATES):
        mark = _LANDMARK.search(text, position)
        if mark is None:
            break
        if mark["closes"]:
            # Some chat templates open the thought themselves, so only its end shows.
            objects.clear()
            start = position = mark.end()
        elif mark[0] == "{" and (end := _object_end(text, mark.start())):
            with suppress(ValueError):
                value = _cleaned(json.loads(text[mark.start() : end], strict=False))
                objects.append(_Found(value, mark.start(), end))
            position = end
        elif thought_end := _THOUGHT_END.search(text, mark.end()):
            position = thought_end.start() if mark[0] == "{" else thought_end.end()
            start = start if objects else position
        else:
            break
    else:
        if _THOUGHT_END.search(text, position):
            objects.clear()
    return start, objects


def _final(text: str, start: int, objects: list[_Found]) -> dict[str, Any]:
    """Choose among objects that no known marker sets apart, or refuse to guess."""
    chosen, last = objects[0], objects[-1]
    labelled = _is_labelled(text[start : chosen.start])
    headed = _HEADING.match(text, start, chosen.start) is not None
    if headed and _NO_WORDS.fullmatch(text, last.end):
        return last.value
    in_doubt = headed and not labelled
    # What follows an answer at once is a model running on. After prose, it may be the answer.
    answered = labelled or _NO_WORDS.fullmatch(text, start, chosen.start) is not None
    for previous, found in pairwise(objects):
        gap = text[previous.end : found.start]
        if _ANSWER_END.search(gap):
            break
        if _ANY_END.search(gap) or _is_labelled(gap):
            chosen, in_doubt, answered = found, False, True
        elif _disagree(chosen.value, found.value) and not (answered and _NO_WORDS.fullmatch(gap)):
            in_doubt = True
    if in_doubt or (chosen is last and _answers_again(text[last.end :])):
        raise Unreadable(phrase("model.unclear_answer"))
    return chosen.value


def _is_labelled(before: str) -> bool:
    return _ANSWER_LABEL.search(before[-_LABEL_CHARS:]) is not None


def _answers_again(after: str) -> bool:
    """Whether the object was inside some section, and the model went on in words after it."""
    end = re.search(r"[<\[]/\w{1,40}[>\]]", after)
    if end is None or _ANSWER_END.search(after):
        return False
    return not _NO_WORDS.fullmatch(_ANY_END.sub("", after[end.end() :]))


def _disagree(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return any(one[key] != other[key] for key in one.keys() & other.keys())


def _object_end(text: str, start: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth == 0:
            return token.end()
        if depth > MAX_DEPTH:
            break
    return None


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
