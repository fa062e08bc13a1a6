"""Reading a plan from JSON."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from pydantic_core import from_json

from core.locales import Refusal, phrase
from core.method.limits import MAX_DEPTH, limit_size
from core.method.notation.reading import Reading
from core.method.plan import EXTRAS, Plan
from core.method.problems import Rule, child, problem

_PLAN_KEYS = frozenset(field.alias for field in Plan.model_fields.values()) - EXTRAS
_OPENING = re.compile(r'\s*+(?://|/\*|\{|\[\s*+[\[\]{"])')
_QUOTED_KEY = re.compile(r"""["'“](\w++)["'”]\s*+:""")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\r\n?|[\n{}\[\],]|[^\s"{}\[\],:]++')


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def resembles_plan(text: str) -> bool:
    """Judge by the keys, so that a plan with a comma too many is still a plan."""
    return len(_PLAN_KEYS.intersection(_QUOTED_KEY.findall(text))) >= 2


def read_text(text: str) -> Reading:
    _limit_depth(text)
    try:
        value = from_json(text.encode(errors="surrogatepass"), allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(phrase("plan.bad_json", detail=str(error))) from error
    reading = Reading(unwrapped(value))
    wrapper = "" if reading.data is value else "plan"
    for full_path, line, repeated in _landmarks(text):
        path = full_path.removeprefix(wrapper).removeprefix(".")
        reading.places[path] = (None, line)
        if repeated:
            message = phrase("plan.repeated_key", key=full_path.rpartition(".")[2])
            reading.problems.append(problem(path, Rule.REPEATED, message).but(line=line))
    return reading


def read_value(value: object) -> Reading:
    try:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    except RecursionError as error:
        raise _too_deep() from error
    limit_size(text)
    return Reading(read_text(text).data)


def member_lines(text: str, paths: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each member at one of these paths, repeated keys too, with a line that holds it."""
    root = json.loads(text, object_pairs_hook=_Object)
    for path, value in _members(unwrapped(root), "", paths):
        if value is not None:
            line = json.dumps({path: value}, ensure_ascii=False)[1:-1]
            yield path, " ".join(line.splitlines())


class _Object(dict[str, object]):
    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _members(value: object, path: str, wanted: Collection[str]) -> Iterator[tuple[str, object]]:
    if path in wanted:
        yield path, value
    elif isinstance(value, _Object | list):
        for step, member in value.pairs if isinstance(value, _Object) else enumerate(value):
            yield from _members(member, child(path, step), wanted)


def unwrapped(value: object) -> object:
    match value:
        case {"plan": dict(plan), **others} if _PLAN_KEYS.isdisjoint(others):
            return plan
    return value


def _limit_depth(text: str) -> None:
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "{[") - (token in "}]")
        if depth > MAX_DEPTH:
            raise _too_deep()


def _too_deep() -> Refusal:
    return Refusal(phrase("plan.too_deep", limit=MAX_DEPTH))


@dataclass
class _Container:
    path: str
    keys: set[str] | None
    """None for an array."""
    count: int = 0


def _landmarks(text: str) -> Iterator[tuple[str, int, bool]]:
    """Walk valid JSON for what a parser forgets: each member's line, and keys that repeat."""
    line, path, at_member = 1, "", False
    containers: list[_Container] = []
    for token in _TOKEN.findall(text):
        if token.isspace():
            line += 1
            continue
        if token in "}]":
            containers.pop()
        elif at_member:
            inside = containers[-1]
            if inside.keys is None:
                path, repeated = child(inside.path, inside.count), False
                inside.count += 1
            else:
                key = json.loads(token)
                path, repeated = child(inside.path, key), key in inside.keys
                inside.keys.add(key)
            yield path, line, repeated
        if token in "{[":
            containers.append(_Container(path, set() if token == "{" else None))
        at_member = token in "{[,"
