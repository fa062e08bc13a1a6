"""Choosing among options: what may be offered, who sees which order, and who wins."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.council.opinion import Opinion
from core.council.tally import Weights, verdict_of, weight_of
from core.council.units import Stance, Tier, Unit, Verdict
from core.locales import Refusal, phrase
from core.prompts.writing import defused
from core.text.folding import normalized

FEWEST_OPTIONS, MOST_OPTIONS = 2, 6
OPTION_LIMIT = 200

_DECORATION = " \"'`*“”‘’「」『』.。"


class NoWinner(Enum):
    TIE = auto()
    """No option beats each of the others."""
    UNACCEPTED = auto()
    """One does, but too few units accept it."""


@dataclass(frozen=True)
class ChoiceCount:
    verdict: Verdict
    favourite: str | None
    """The option that beats each other one head to head."""
    no_winner: NoWinner | None = None

    @property
    def winner(self) -> str | None:
        return None if self.no_winner else self.favourite


def checked_options(given: Iterable[str]) -> tuple[str, ...]:
    """Tidy the options of a choice, or of a plain question, which has none. Raises Refusal."""
    options = tuple(" ".join(option.split()) for option in given)
    if options and not FEWEST_OPTIONS <= len(options) <= MOST_OPTIONS:
        limits = {"fewest": FEWEST_OPTIONS, "most": MOST_OPTIONS}
        raise Refusal(phrase("choice.wrong_count", given=len(options), **limits))
    for index, option in enumerate(options):
        if not option:
            raise Refusal(phrase("choice.blank", position=index + 1))
        if len(option) > OPTION_LIMIT:
            sizes = {"length": len(option), "limit": OPTION_LIMIT}
            raise Refusal(phrase("choice.too_long", position=index + 1, **sizes))
        if _folded(option) in map(_folded, options[:index]):
            raise Refusal(phrase("choice.repeated", option=option))
    return options


def order_for(unit: Unit, options: Sequence[str]) -> tuple[str, ...]:
    """Models favour a position, so each unit's list starts elsewhere."""
    start = list(Unit).index(unit) * len(options) // len(Unit)
    return (*options[start:], *options[:start])


def option_named(text: str, options: Sequence[str]) -> str | None:
    """The one option that a model means, though it may number, quote, extend or shorten it."""
    said = _folded(text)
    folded = {_folded(option): option for option in options}
    if said in folded:
        return folded[said]
    inside = [option for option in folded if _holds(said, option)]
    longest = [one for one in inside if not any(one != other and one in other for other in inside)]
    meant = longest or [option for option in folded if len(said) > 1 and _holds(option, said)]
    return folded[meant[0]] if len(meant) == 1 else None


def count_choice(
    options: Sequence[str], opinions: Collection[Opinion], tier: Tier, weights: Weights | None
) -> ChoiceCount:
    """The winner beats each other option head to head, and a majority accepts it.

    A failed unit prefers and accepts nothing. As in any vote, a critical one ignores weights.
    """
    weights = weights if tier is Tier.NORMAL else None

    def beats(one: str, other: str) -> bool:
        ahead = [each.unit for each in opinions if _place(one, each) < _place(other, each)]
        behind = [each.unit for each in opinions if _place(one, each) > _place(other, each)]
        return weight_of(ahead, weights) > weight_of(behind, weights)

    unbeaten = (one for one in options if all(beats(one, x) for x in options if x != one))
    favourite = next(unbeaten, None)
    if favourite is None:
        return ChoiceCount(Verdict.REJECT, None, NoWinner.TIE)
    accepting = [each.unit for each in opinions if favourite in each.acceptable]
    if verdict_of(accepting, Tier.NORMAL, weights) is not Verdict.APPROVE:
        return ChoiceCount(Verdict.REJECT, favourite, NoWinner.UNACCEPTED)
    return ChoiceCount(verdict_of(accepting, tier, weights), favourite)


def lost_by_failure(
    options: Sequence[str], opinions: Collection[Opinion], tier: Tier, weights: Weights | None
) -> bool:
    """Whether nothing was approved, but an option would be had the failed units backed it."""

    def approved(backed: tuple[str, ...]) -> bool:
        votes = [x.but(ranking=backed, acceptable=backed) if x.failed else x for x in opinions]
        return count_choice(options, votes, tier, weights).verdict is Verdict.APPROVE

    return not approved(()) and any(approved((option,)) for option in options)


def with_stance_on(winner: str | None, opinion: Opinion) -> Opinion:
    return opinion.but(stance=Stance.APPROVE if winner in opinion.acceptable else Stance.REJECT)


def _place(option: str, opinion: Opinion) -> int:
    """The options that a unit left out share the last place."""
    return opinion.ranking.index(option) if option in opinion.ranking else len(opinion.ranking)


def _folded(text: str) -> str:
    flat = " ".join(normalized(defused(text)).casefold().split())
    return flat.strip(_DECORATION) or flat


def _holds(text: str, part: str) -> bool:
    return bool(part and re.search(rf"(?<![a-z0-9]){re.escape(part)}(?![a-z0-9+#])", text))
