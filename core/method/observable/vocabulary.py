"""Reading a criterion as a row of terms, each of one kind."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from core.council.words.lexicon import Lexicon, Token, entries_of, tokenize


class Kind(StrEnum):
    """What a term adds. The word lists in this folder are keyed by these names."""

    FILLER = "filler"  # grammar, and nouns that fit any task: "the", "things", "quality"
    BREAK = "break"  # ends a clause
    DONE = "done"  # says that it is finished, but not what "it" is
    ASSURANCE = "assurance"  # "works", "correctly": enough for a narrow subject only
    PRAISE = "praise"  # taste, feeling and slogan, which no figure makes exact
    DEGREE = "degree"  # "faster", "improve": exact once a figure says how much
    EFFORT = "effort"  # activity without an end: "look into"
    EVENT = "event"  # something that one can see happen or hold: "signed", "returns"
    BOUND = "bound"  # makes a number a threshold: "at least"
    NUMBER = "number"
    FLOURISH = "flourish"  # a number that is mostly a figure of speech: "110%"
    SUBJECT = "subject"  # every word that is not listed


class Term(NamedTuple):
    kind: Kind
    size: float = 1  # in words; a Chinese character is about half of one


_BREAKS = frozenset(",.;:!?\n。、—→")
_BOUNDS = frozenset("<>=≤≥≦≧±$€£¥")
_SIZES = (
    (re.compile(r"[ぁ-ゖ]"), 0.0),  # unlisted hiragana are endings and particles
    (re.compile(r"[゠-ヿ]"), 0.2),
    (re.compile(r"[々\u3400-\u9fff]"), 0.5),
)


def terms_of(text: str) -> Iterator[Term]:
    """Take the longest listed entry at each place; what is left is the subject."""
    tokens = tokenize(text + "\n")
    index = 0
    while index < len(tokens):
        hit = max(_lexicon().hits_at(tokens, index), key=lambda hit: hit.end, default=None)
        yield Term(hit.label) if hit else _unlisted(tokens[index])
        index = hit.end if hit else index + 1
        if hit and tokens[index - 1].text in _BREAKS:
            yield Term(Kind.BREAK)


def _unlisted(token: Token) -> Term:
    first = token.text[0]
    if token.text in _BREAKS:
        return Term(Kind.BREAK)
    if token.text in _BOUNDS:
        return Term(Kind.BOUND)
    if first.isdigit():
        return Term(Kind.NUMBER)
    if not unicodedata.category(first).startswith("L"):
        return Term(Kind.FILLER)
    size = next((size for script, size in _SIZES if script.match(first)), 1.0)
    return Term(Kind.SUBJECT if size else Kind.FILLER, size)


@cache
def _lexicon() -> Lexicon[Kind]:
    lexicon: Lexicon[Kind] = Lexicon()
    for language in ("en", "zh", "ja"):
        lists = tomllib.loads((files(__package__) / f"{language}.toml").read_text("utf-8"))
        for kind in Kind:
            lexicon.add(entries_of(lists.get(kind, "")), kind)
        # A one-character adjective is part of many nouns, so it counts only where a clause ends.
        for ending in "\n,.;!。、了":
            lexicon.add((e + ending for e in entries_of(lists.get("final", ""))), Kind.DEGREE)
    return lexicon
