"""Reading a criterion as a row of terms, each of one kind."""

import re
import tomllib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from core.text.lexicon import Hit, Lexicon, Token, entries_of, tokenize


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
    FACT = "fact"  # grammar that reports a fact: a past tense, "has", "can", 了, た
    BOUND = "bound"  # makes a number a threshold or a reading: "at least", "score"
    NUMBER = "number"
    FLOURISH = "flourish"  # a number that is mostly a figure of speech: "110%"
    SUBJECT = "subject"  # every word that is not listed


class Term(NamedTuple):
    kind: Kind
    size: float = 1  # in words; a Chinese character is a little over half of one


_BREAKS = frozenset(",.;:!?\n。、—→")
_BOUNDS = frozenset("<>=≤≥≦≧±$€£¥")
_PRESENT_TENSE = re.compile(r"[^sui]s$")
_SIZES = (
    (re.compile(r"[ぁ-ゖ]"), 0.0),  # unlisted hiragana are endings and particles
    (re.compile(r"[゠-ヿ]"), 0.3),
    (re.compile(r"[々\u3400-\u9fff]"), 0.625),
)


def terms_of(text: str) -> list[Term]:
    """Take the longest listed entry at each place; what is left is the subject."""
    tokens = tokenize(text + "\n")
    terms: list[Term] = []
    index = 0
    while index < len(tokens):
        hit = _entry_at(tokens, index)
        index = hit.end if hit else index + 1
        last = tokens[index - 1].text
        if hit:
            terms.append(Term(hit.label))
        if last in _BREAKS:
            terms.append(Term(Kind.BREAK))
        elif not hit:
            terms += _unlisted(last, follows_subject=bool(terms) and terms[-1].kind is Kind.SUBJECT)
    return terms


def _entry_at(tokens: list[Token], index: int) -> Hit[Kind] | None:
    """Grammar gives way to an idiom that starts inside it: "is on" to "on track"."""
    hit = _longest_at(tokens, index)
    if hit and hit.label is Kind.FACT and hit.end > index + 1:
        idiom = _longest_at(tokens, index + 1)
        if idiom and idiom.label is Kind.PRAISE and idiom.end > hit.end:
            return idiom
    return hit


def _longest_at(tokens: list[Token], index: int) -> Hit[Kind] | None:
    return max(_lexicon().hits_at(tokens, index), key=lambda hit: hit.end, default=None)


def _unlisted(token: str, *, follows_subject: bool) -> Iterator[Term]:
    if token in _BOUNDS:
        yield Term(Kind.BOUND)
    elif token[0].isdigit():
        yield Term(Kind.NUMBER)
    elif token[0].isalpha():
        size = next((size for script, size in _SIZES if script.match(token)), 1.0)
        yield Term(Kind.SUBJECT if size else Kind.FILLER, size)
        is_verb = token.endswith("ed") or (follows_subject and _PRESENT_TENSE.search(token))
        is_foreign = size == 1 and not token.isascii()  # we cannot read it, so we believe it
        if is_verb or is_foreign:
            yield Term(Kind.FACT)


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
