"""The words that make a question or a plan critical."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from core.council.words.lists import critical_words, no_way_back
from core.council.words.sentences import Sentence, spelt_out
from core.secrets import MASK
from core.text.lexicon import Lexicon, tokenize
from core.text.spans import Span, merged

_KEEP_BUILT_IN = "+"
_MOST_NAMED = 5  # of a long text; one is enough for the tier
# A sentence keeps its last mark, which some entries end with. A mask is nobody's word.
_BETWEEN_SENTENCES = re.compile(rf"(?<=[.?!;])\s|(?<=[。？！；])|\n|{re.escape(MASK)}")


class Keywords:
    """The built-in word list, or an operator's own. Words are returned as they were written."""

    def __init__(self, custom: Sequence[str] | None = None) -> None:
        """`custom` replaces the built-in list, unless one of its entries starts with `+`."""
        entries = [entry.strip() for entry in custom or ()]
        self._uses_built_in = not entries or any(e.startswith(_KEEP_BUILT_IN) for e in entries)
        self._has_custom = bool(entries)
        self._custom: Lexicon[None] = Lexicon()
        self._custom.add((entry.removeprefix(_KEEP_BUILT_IN) for entry in entries), None)

    def find(self, *texts: str) -> tuple[str, ...]:
        """Every listed word, in order and without repeats."""
        return tuple(_named(texts, self._critical))

    def of_question(self, question: str, *material: str) -> tuple[str, ...]:
        """The question's own words or, if it only points at its material, the actions there."""
        if (found := self.find(question)) or not any(material):
            return found
        if not Sentence(question, spelt_out(question), critical_words()).points_elsewhere():
            return ()
        return tuple(islice(_named(material, self._actions), _MOST_NAMED))

    def irreversible(self, *texts: str) -> tuple[str, ...]:
        """The phrases of a plan that name what cannot be undone, whatever the operator lists."""
        return tuple(islice(_named(texts, _final_steps), _MOST_NAMED))

    def _critical(self, text: str) -> Iterator[Span]:
        yield from self._custom_words(text)
        if self._uses_built_in:
            yield from Sentence(text, spelt_out(text), critical_words()).critical()

    def _actions(self, text: str) -> Iterator[Span]:
        yield from self._custom_words(text)
        if self._uses_built_in:
            tokens = spelt_out(text)
            yield from Sentence(text, tokens, critical_words()).actions()
            yield from Sentence(text, tokens, no_way_back()).stated()

    def _custom_words(self, text: str) -> list[Span]:
        tokens = tokenize(text) if self._has_custom else []
        return [(tokens[h.start].start, tokens[h.end - 1].end) for h in self._custom.hits(tokens)]


def _final_steps(text: str) -> Iterator[Span]:
    return Sentence(text, spelt_out(text), no_way_back()).stated()


def _named(texts: Iterable[str], spans_of: Callable[[str], Iterable[Span]]) -> Iterator[str]:
    seen: set[str] = set()
    for sentence in dict.fromkeys(s for text in texts for s in _BETWEEN_SENTENCES.split(text)):
        for start, end in merged(spans_of(sentence)):
            if (words := sentence[start:end]).casefold() not in seen:
                seen.add(words.casefold())
                yield words
