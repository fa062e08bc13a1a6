"""The word lists of this folder, read on first use."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from core.text.lexicon import Lexicon, entries_of

_SUBJECTS = (
    *("deletion", "irreversible", "secrets", "privacy", "money", "sending_outside", "launch"),
    *("production", "medical", "jobs_and_contracts", "everyday", "actions"),
)
_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}


class Role(Enum):
    """The name of a list. docs/development/text-rules.md says what each does."""

    WORDS = auto()
    MILD = auto()
    ACTIONS = auto()
    VERBS = auto()
    OBJECTS = auto()
    HARMLESS = auto()
    EVERYDAY = auto()
    TRIFLES = auto()
    POINTERS = auto()
    CHOOSING = auto()
    FILLER = auto()
    DENIAL_BEFORE = auto()
    DENIAL_AFTER = auto()


@dataclass(frozen=True)
class Sense:
    """What an entry means; a verb and its objects share a `pair`."""

    role: Role
    subject: str = ""
    pair: str = ""


@cache
def critical_words() -> Lexicon[Sense]:
    return _lexicon(_SUBJECTS)


@cache
def no_way_back() -> Lexicon[Sense]:
    return _lexicon(["no_way_back"])


@cache
def ways_of_asking() -> Lexicon[Sense]:
    return _lexicon(["asking"])


@cache
def full_spellings() -> dict[str, str]:
    """The word that each abbreviation or slip of the finger stands for."""
    lists = _read("shorthand")
    slips = {slip: word for word in entries_of(lists["misspelt"]) for slip in _slips(word)}
    for word in entries_of(lists["not_misspelt"]):
        slips.pop(word, None)
    short = lists["abbreviations"].items()
    return slips | {each: word for word, forms in short for each in entries_of(forms)}


def _lexicon(subjects: Iterable[str]) -> Lexicon[Sense]:
    lexicon: Lexicon[Sense] = Lexicon()
    for subject in subjects:
        lists = _read(subject)
        for pair, table in [("", lists), *lists.get("pairs", {}).items()]:
            for role in Role:
                entries = entries_of(table.get(role.name.lower(), ""))
                others = {form for entry in entries for form in _hurried_forms(entry)}
                lexicon.add({*entries, *others}, Sense(role, subject, pair))
    return lexicon


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


def _hurried_forms(entry: str) -> Iterator[str]:
    """Two words run together, and katakana left unconverted or without its long vowels."""
    if entry.isascii():
        if entry.count(" ") == 1 and len(entry) > 8 and entry.replace(" ", "").isalpha():
            yield entry.replace(" ", "")
    elif len(entry) >= 4:
        yield entry.translate(_HIRAGANA)
        if len(short := entry.replace("ー", "")) >= 4:
            yield short


def _slips(word: str) -> Iterator[str]:
    """A letter after the first is dropped, doubled or swapped, or a vowel is the wrong one."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        slips = [head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
        if letter in "aeiou" and len(word) >= 8:
            slips += [head + vowel + tail for vowel in "aeiou"]
        slips = [slip for slip in slips if slip != word]
        yield from slips
        yield from (slip + "s" for slip in slips if tail)
