"""CASPER's ability: checking an account of a desire against itself."""

import random
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, Field

from core.abilities.tool import AnyCase, Arguments, Texts, Tool, one_line
from core.locales import Phrase, language_of, phrase
from core.prompts.writing import TEXT, choice_schema, list_schema, object_schema

_FLAG = {"type": "boolean"}


class Ownership(StrEnum):
    OWN = "own"
    BORROWED = "borrowed"
    REACTIVE = "reactive"


class Hindsight(StrEnum):
    """How a choice looks from ten years on, worst first."""

    REGRET = "regret"
    NEUTRAL = "neutral"
    GLAD = "glad"


class Option(Arguments):
    name: Annotated[str, Field(min_length=1)]
    pull: float | None = Field(None, ge=0, le=10)
    crosses_line: bool = False
    ten_years: Annotated[Hindsight, AnyCase] = Hindsight.NEUTRAL

    @property
    def standing(self) -> tuple[float, int]:
        return self.pull or 0, list(Hindsight).index(self.ten_years)


_TextAsName = BeforeValidator(lambda value: {"name": value} if isinstance(value, str) else value)


class Desire(Arguments):
    options: list[Annotated[Option, _TextAsName]] = Field(min_length=2, max_length=4)
    want: str = Field(min_length=1)
    deeper_want: str = ""
    price: str = ""
    lines: Texts = []
    ownership: Annotated[Ownership, AnyCase]
    wanted_unseen: bool


class DesireMap(Tool[Desire]):
    name = "desire_map"
    arguments = Desire
    manual = (
        'desire_map finds the inconsistencies in a desire. args: {"options": [2 to 4 of {"name": '
        'text, "pull": how much it is wanted, 0 to 10, "crosses_line": true or false, "ten_years": '
        'seen from then, regret | neutral | glad}], "want": text, "deeper_want": what is behind '
        'it, "price": text, "lines": [lines not to cross], "ownership": whose want it is, own | '
        'borrowed | reactive, "wanted_unseen": true if still wanted when nobody would ever know}'
    )
    args_schema = object_schema(
        options=list_schema(
            object_schema(
                name=TEXT,
                pull={"type": "integer", "minimum": 0, "maximum": 10},
                crosses_line=_FLAG,
                ten_years=choice_schema(*Hindsight),
            ),
            most=4,
        )
        | {"minItems": 2},
        want=TEXT,
        deeper_want=TEXT,
        price=TEXT,
        lines=list_schema(TEXT, most=3),
        ownership=choice_schema(*Ownership),
        wanted_unseen=_FLAG,
    )

    async def perform(self, arguments: Desire) -> str:
        language = language_of(f"{arguments.want} {arguments.deeper_want} {arguments.price}")
        found = [*_flaws_of_want(arguments), *_flaws_of_options(arguments)]
        reading = [*(found or [phrase("ability.consistent")]), *_leaning(arguments.options)]
        return "\n".join(f"- {one_line(line.say(language))}" for line in reading)


def _flaws_of_want(desire: Desire) -> Iterator[Phrase]:
    if desire.ownership is Ownership.BORROWED:
        yield phrase("ability.borrowed", want=desire.want)
    if desire.ownership is Ownership.REACTIVE:
        yield phrase("ability.reactive", want=desire.want)
    if not desire.wanted_unseen:
        yield phrase("ability.status_trap", want=desire.want)
    if desire.deeper_want.casefold() in ("", desire.want.casefold()):
        yield phrase("ability.nothing_behind")
    if not desire.price:
        yield phrase("ability.no_price")


def _flaws_of_options(desire: Desire) -> Iterator[Phrase]:
    strongest = max(option.pull or 0 for option in desire.options)
    lines = " / ".join(filter(None, desire.lines))
    for option in desire.options:
        if option.crosses_line and lines:
            yield phrase("ability.crosses_named_line", option=option.name, lines=lines)
        elif option.crosses_line:
            yield phrase("ability.crosses_line", option=option.name)
        if option.pull == strongest and option.ten_years is Hindsight.REGRET:
            yield phrase("ability.wanted_but_regretted", option=option.name)


def _leaning(options: list[Option]) -> Iterator[Phrase]:
    """Say which option leads. Lots are drawn only between exactly two that are truly level."""
    allowed = [option for option in options if not option.crosses_line]
    if not allowed:
        yield phrase("ability.all_cross")
        return
    if any(option.pull is None for option in allowed):
        yield phrase("ability.unrated")
        return
    best = max(option.standing for option in allowed)
    match list(dict.fromkeys(option.name for option in allowed if option.standing == best)):
        case [leader]:
            yield phrase("ability.leads", option=leader)
        case [first, second]:
            yield phrase(
                "ability.lots", first=first, second=second, drawn=random.choice((first, second))
            )
        case _:
            yield phrase("ability.undecided")
