"""Finding listed words and phrases in English, Chinese and Japanese text.

A token is a whole word, a number, a mark, or one Chinese or Japanese character. So an English entry
never matches inside a longer word, and the other two languages need no spaces.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from core.text.folding import normalized

Label = TypeVar("Label")
Label_co = TypeVar("Label_co", covariant=True)

_CJK = r"\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_TOKEN = re.compile(
    rf"[{_CJK}][\u3099\u309a\uff9e\uff9f]?"
    r"|\d+(?:[.,]\d+)*"
    rf"|(?:[^\W\d_{_CJK}][\u0300-\u036f]*)+"
    r"|[^\s_\u00ad\u200b-\u200d\u2010\u2011\uff0d-]|\n"
)
_ANY = "*"  # in an entry, stands for any one token
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y")),
    *(("ed", ""), ("ed", "e"), ("ied", "y")),
    *(("ing", ""), ("ing", "e")),
)
_DOUBLED = re.compile(r"(.+([a-z]))\2(?:ed|ing)")
_IRREGULAR = {
    "bought": "buy", "broke": "break", "broken": "break", "brought": "bring", "came": "come",
    "felt": "feel", "gave": "give", "given": "give", "goes": "go", "going": "go", "gone": "go",
    "got": "get", "kept": "keep", "laid": "lay", "lent": "lend", "lost": "lose", "made": "make",
    "overwritten": "overwrite", "overwrote": "overwrite", "paid": "pay", "ran": "run",
    "rewritten": "rewrite", "rewrote": "rewrite", "sent": "send", "shown": "show", "sold": "sell",
    "spent": "spend", "stolen": "steal", "taken": "take", "threw": "throw", "thrown": "throw",
    "told": "tell", "took": "take", "tore": "tear", "torn": "tear", "undone": "undo", "went": "go",
    "withdrawn": "withdraw", "withdrew": "withdraw", "written": "write", "wrote": "write",
}  # fmt: skip


class Token(NamedTuple):
    """A piece of text without its case, width or traditional form, and where it stood."""

    text: str
    start: int
    end: int


class Hit(NamedTuple, Generic[Label_co]):
    """An entry that was found, from token `start` up to token `end`."""

    start: int
    end: int
    label: Label_co


@dataclass
class _Node(Generic[Label]):
    labels: list[Label] = field(default_factory=list)
    following: dict[str, "_Node[Label]"] = field(default_factory=dict)


class Lexicon(Generic[Label]):
    """Labelled entries, kept as a tree of tokens so that their number does not slow a search."""

    def __init__(self) -> None:
        self._root: _Node[Label] = _Node()

    def add(self, entries: Iterable[str], label: Label) -> None:
        for entry in entries:
            node = self._root
            for word in map(_fold, _TOKEN.findall(entry)):
                if word not in node.following:
                    node.following[word] = _Node()
                node = node.following[word]
            node.labels.append(label)

    def hits_at(self, tokens: Sequence[Token], start: int) -> Iterator[Hit[Label]]:
        """Yield the entries that begin at a token: short before long, exact before inflected."""
        nodes = [self._root]
        for index in range(start, len(tokens)):
            forms = _base_forms(tokens[index].text)
            nodes = [n.following[form] for n in nodes for form in forms if form in n.following]
            if not nodes:
                return
            yield from (Hit(start, index + 1, label) for node in nodes for label in node.labels)

    def hits(self, tokens: Sequence[Token]) -> list[Hit[Label]]:
        """List every entry in the text, overlapping ones too."""
        found: list[Hit[Label]] = []
        begun: list[tuple[int, _Node[Label]]] = []
        for index, token in enumerate(tokens):
            forms = _base_forms(token.text)
            begun.append((index, self._root))
            continued = []
            for start, node in begun:
                for form in forms:
                    if following := node.following.get(form):
                        continued.append((start, following))
                        for label in following.labels:
                            found.append(Hit(start, index + 1, label))
            begun = continued
        return sorted(found, key=attrgetter("start"))


def tokenize(text: str) -> list[Token]:
    return [Token(_fold(match[0]), *match.span()) for match in _TOKEN.finditer(text)]


def entries_of(listing: str) -> list[str]:
    """Split a data file's list, whose entries end at a comma or a line's end."""
    return [entry.strip() for entry in re.split(r"[,\n]", listing) if entry.strip()]


@lru_cache(maxsize=8192)
def _fold(token: str) -> str:
    folded = normalized(token).casefold()
    return _plain_forms().get(folded, folded)


@cache
def _plain_forms() -> dict[str, str]:
    pairs = (files(__package__) / "traditional.txt").read_text("utf-8").split()
    return {"’": "'"} | {pair[0]: pair[1] for pair in pairs}


@lru_cache(maxsize=8192)
def _base_forms(word: str) -> tuple[str, ...]:
    """Return the word, whatever it could be an inflection of, and the wildcard."""
    forms = [word, _IRREGULAR.get(word, word)]
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(base := word.removesuffix(ending) + replacement) > 2:
            forms.append(base)
    if doubled := _DOUBLED.fullmatch(word):
        forms.append(doubled[1])
    return (*dict.fromkeys(forms), _ANY)
