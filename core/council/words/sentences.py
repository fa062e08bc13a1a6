"""Finding the listed words of one sentence, and weighing them against each other."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from core.council.words.amounts import sizeable_amounts
from core.council.words.lists import Role, Sense, full_spellings, ways_of_asking
from core.text.lexicon import Hit, Lexicon, Token, tokenize
from core.text.spans import Span

Found = Hit[Sense]

# Distances are in tokens: words, or Chinese or Japanese characters.
_PAIR_REACH = 12
_CLOSE = 4
_CLOSE_IN_CHARACTERS = 7
_DONE_BY_NAMING = ("deletion", "irreversible")  # these list actions, not topics
_HIRAGANA = re.compile(r"[\u3041-\u309fー]")


def spelt_out(text: str) -> list[Token]:
    """The tokens of a text, with abbreviations and slips read as the words they stand for."""
    spellings = full_spellings()
    tokens = tokenize(text)
    for at, token in enumerate(tokens):
        if token.text in spellings:
            tokens[at] = token._replace(text=spellings[token.text])
        elif token.text == "k" and not (at and tokens[at - 1].text[0].isdigit()):
            tokens[at] = token._replace(text="ok")  # only after a number is it a thousand
    return tokens


class Sentence:
    """A sentence as one lexicon reads it."""

    def __init__(self, text: str, tokens: list[Token], lexicon: Lexicon[Sense]) -> None:
        self._text = text
        self._tokens = tokens
        self._hits = _without_harmless(lexicon.hits(tokens))

    def critical(self) -> Iterator[Span]:
        """Whatever is worth a critical vote, if it is what the question asks about."""
        yield from sizeable_amounts(self._text)
        yield from (self._span(word) for word in self._words())
        for pair in self._pairs(close=False):
            yield from map(self._span, pair)

    def actions(self) -> Iterator[Span]:
        """What is said to be done. A topic such as invoices counts only beside a verb."""
        for action in self._of(Role.ACTIONS):
            yield from self._affirmed(action, action)
        topics = {(hit.start, hit.end) for hit in self._of(Role.WORDS)}  # billing, not to bill
        verbs = [verb for verb in self._of(Role.VERBS) if (verb.start, verb.end) not in topics]
        for word in self._words():
            if word.label.subject in _DONE_BY_NAMING:
                yield from self._affirmed(word, word)
                continue
            for verb in self._beside(word, verbs):
                if verb.label.subject == word.label.subject:
                    yield from self._affirmed(verb, word)
        for pair in self._pairs(close=True):
            yield from self._affirmed(*pair)
        if any(verb.label.pair in ("spend", "pay_others") for verb in self._of(Role.VERBS)):
            yield from sizeable_amounts(self._text)

    def stated(self) -> Iterator[Span]:
        """The words and close pairs that the sentence does not deny."""
        for word in self._words():
            yield from self._affirmed(word, word)
        for pair in self._pairs(close=True):
            yield from self._affirmed(*pair)

    def points_elsewhere(self) -> bool:
        """True of "shall we run it?", which says nothing of what would be done."""
        roles = {hit.label.role for hit in self._asking}
        if roles & {Role.POINTERS, Role.CHOOSING}:
            return Role.POINTERS in roles
        filler = {index for hit in self._asking for index in range(hit.start, hit.end)}
        own = [
            token.text
            for index, token in enumerate(self._tokens)
            if index not in filler and token.text.isalpha() and not _HIRAGANA.match(token.text)
        ]
        length = sum(2 if word.isascii() else 1 for word in own)  # one word, or two characters
        return length <= 2 and not self._of(Role.EVERYDAY, Role.TRIFLES)

    @cached_property
    def _asking(self) -> list[Found]:
        return ways_of_asking().hits(self._tokens)

    @cached_property
    def _denied(self) -> tuple[set[int], set[int]]:
        """Where a denied phrase would start, and where one would end."""
        hits = _without_harmless(self._asking)
        before = (hit.end for hit in hits if hit.label.role is Role.DENIAL_BEFORE)
        after = (hit.start for hit in hits if hit.label.role is Role.DENIAL_AFTER)
        return set(before), set(after)

    def _of(self, *roles: Role) -> list[Found]:
        return [hit for hit in self._hits if hit.label.role in roles]

    def _words(self) -> Iterator[Found]:
        """A mild word is excused by a trifle beside it, unless something weighty is named too."""
        yield from self._of(Role.WORDS)
        if not (mild := self._of(Role.MILD)):
            return
        light = self._of(Role.EVERYDAY, Role.TRIFLES)
        weighty = {hit.label.subject for hit in self._of(Role.OBJECTS, Role.WORDS)}
        several = len({word.label.subject for word in mild}) > 1
        for word in mild:
            if several or word.label.subject in weighty or not any(self._beside(word, light)):
                yield word

    def _pairs(self, *, close: bool) -> Iterator[tuple[Found, Found]]:
        """Each verb and object near each other, unless the sentence has an everyday topic."""
        if self._of(Role.EVERYDAY):
            return
        latest: dict[tuple[bool, str, str], Found] = {}
        for hit in self._of(Role.VERBS, Role.OBJECTS):
            is_verb, pair = hit.label.role is Role.VERBS, (hit.label.subject, hit.label.pair)
            other = latest.get((not is_verb, *pair))
            latest[is_verb, *pair] = hit
            reach = self._close_to(hit) if close else _PAIR_REACH
            if other and 0 <= hit.start - other.end <= reach:
                yield other, hit

    def _beside(self, hit: Found, others: list[Found]) -> Iterator[Found]:
        reach = self._close_to(hit)
        first, last = (
            bisect_left(others, at, key=lambda other: other.start)
            for at in (hit.start - 2 * reach, hit.end + reach + 1)
        )
        for other in others[first:last]:
            if 0 <= max(other.start - hit.end, hit.start - other.end) <= reach:
                yield other

    def _close_to(self, hit: Found) -> int:
        return _CLOSE if self._tokens[hit.start].text.isascii() else _CLOSE_IN_CHARACTERS

    def _affirmed(self, one: Found, other: Found) -> Iterator[Span]:
        """The phrase from one to the other, unless it is denied, as in "never drop a table"."""
        starts, ends = self._denied
        if not ({one.start, other.start} & starts or {one.end, other.end} & ends):
            yield self._span(Hit(min(one.start, other.start), max(one.end, other.end), one.label))

    def _span(self, hit: Found) -> Span:
        return self._tokens[hit.start].start, self._tokens[hit.end - 1].end


def _without_harmless(hits: list[Found]) -> list[Found]:
    """Drop what overlaps a harmless phrase or a trifle, unless it holds all of that and more."""
    covering: dict[int, list[Found]] = {}
    for hit in hits:
        if hit.label.role in (Role.HARMLESS, Role.TRIFLES):
            for index in range(hit.start, hit.end):
                covering.setdefault(index, []).append(hit)
    if not covering:
        return hits
    return [
        hit
        for hit in hits
        if all(
            _outweighs(hit, cover)
            for index in range(hit.start, hit.end)
            for cover in covering.get(index, ())
        )
    ]


def _outweighs(hit: Found, cover: Found) -> bool:
    if cover.label.role is Role.TRIFLES and hit.label.role in (Role.TRIFLES, Role.EVERYDAY):
        return True
    same = (hit.start, hit.end) == (cover.start, cover.end)
    return hit.start <= cover.start and cover.end <= hit.end and not same
