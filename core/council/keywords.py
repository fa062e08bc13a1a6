"""The words that make a question critical."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from itertools import groupby

from core.council.words.amounts import sizeable_amounts
from core.secrets import MASK
from core.text.lexicon import Hit, Lexicon, Token, entries_of, tokenize

_KEEP_BUILT_IN = "+"
_PAIR_REACH = 12  # the most words, or Chinese or Japanese characters, between a verb and its object
_SENTENCE_END = re.compile(r"[.?!;]\s|[\n。？！；]")


class _Role(Enum):
    WORDS = auto()
    HARMLESS = auto()
    EVERYDAY = auto()
    VERB = auto()
    OBJECT = auto()


@dataclass(frozen=True)
class _Sense:
    """What an entry means; a verb and its objects share a `pair`."""

    role: _Role
    pair: str = ""


class Keywords:
    """The built-in word list, or an operator's own."""

    def __init__(self, custom: Sequence[str] | None = None) -> None:
        """`custom` replaces the built-in list, unless one of its entries starts with `+`."""
        entries = [entry.strip() for entry in custom or ()]
        self._uses_built_in = not entries or any(e.startswith(_KEEP_BUILT_IN) for e in entries)
        self._custom: Lexicon[_Role] = Lexicon()
        self._custom.add((entry.removeprefix(_KEEP_BUILT_IN) for entry in entries), _Role.WORDS)

    def find(self, *texts: str) -> tuple[str, ...]:
        """Return the matched words as they were written, in order and without repeats."""
        found: dict[str, str] = {}
        for text in (each.replace(MASK, "\n") for each in texts):  # a mask is nobody's word
            for start, end in _merged(self._spans(text)):
                found.setdefault(text[start:end].casefold(), text[start:end])
        return tuple(found.values())

    def _spans(self, text: str) -> list[tuple[int, int]]:
        tokens = tokenize(text)
        hits: list[Hit[object]] = [*self._custom.hits(tokens)]
        amounts: list[tuple[int, int]] = []
        if self._uses_built_in:
            hits += _critical_hits(text, tokens)
            amounts += sizeable_amounts(text)
        return amounts + [(tokens[hit.start].start, tokens[hit.end - 1].end) for hit in hits]


def _critical_hits(text: str, tokens: list[Token]) -> Iterator[Hit[_Sense]]:
    """A word always counts; a pair is weaker, so an everyday topic in its sentence cancels it."""
    hits = _without_harmless(_built_in().hits(tokens))
    yield from (hit for hit in hits if hit.label.role is _Role.WORDS)
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    for _, group in groupby(hits, lambda hit: bisect_right(ends, tokens[hit.start].start)):
        sentence = list(group)
        if not any(hit.label.role is _Role.EVERYDAY for hit in sentence):
            yield from _paired(sentence)


def _without_harmless(hits: list[Hit[_Sense]]) -> list[Hit[_Sense]]:
    """Drop what overlaps a harmless phrase, unless it holds all of that phrase and more."""
    harmless_at: dict[int, list[Hit[_Sense]]] = {}
    for hit in hits:
        if hit.label.role is _Role.HARMLESS:
            for index in range(hit.start, hit.end):
                harmless_at.setdefault(index, []).append(hit)
    return [
        hit
        for hit in hits
        if all(
            _encloses(hit, harmless)
            for index in range(hit.start, hit.end)
            for harmless in harmless_at.get(index, ())
        )
    ]


def _encloses(outer: Hit[_Sense], inner: Hit[_Sense]) -> bool:
    same = (outer.start, outer.end) == (inner.start, inner.end)
    return outer.start <= inner.start and inner.end <= outer.end and not same


def _paired(hits: list[Hit[_Sense]]) -> Iterator[Hit[_Sense]]:
    """Yield each verb and object that stand near each other, in either order."""
    latest: dict[_Sense, Hit[_Sense]] = {}
    for hit in hits:
        if not hit.label.pair:
            continue
        other_role = _Role.OBJECT if hit.label.role is _Role.VERB else _Role.VERB
        other = latest.get(_Sense(other_role, hit.label.pair))
        latest[hit.label] = hit
        if other and 0 <= hit.start - other.end <= _PAIR_REACH:
            yield from (other, hit)


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


@cache
def _built_in() -> Lexicon[_Sense]:
    lexicon: Lexicon[_Sense] = Lexicon()
    for file in files("core.council.words").iterdir():
        if not file.name.endswith(".toml"):
            continue
        category = tomllib.loads(file.read_text("utf-8"))
        for role in (_Role.WORDS, _Role.HARMLESS, _Role.EVERYDAY):
            lexicon.add(entries_of(category.get(role.name.lower(), "")), _Sense(role))
        for name, pair in category.get("pairs", {}).items():
            key = f"{file.name}:{name}"
            lexicon.add(entries_of(pair["verbs"]), _Sense(_Role.VERB, key))
            lexicon.add(entries_of(pair["objects"]), _Sense(_Role.OBJECT, key))
    return lexicon
