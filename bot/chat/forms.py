"""A modal as every platform can show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

from bot.chat.cards import Action

FIELD_LIMIT = 3000
"""The most that a text field holds on every platform, in UTF-16 units."""


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    """At most 45 characters."""
    kind: Literal["line", "paragraph", "choice", "file", "people", "date"] = "line"
    """People are ids joined by commas. A date is YYYY-MM-DD, but where it is typed, any text."""
    value: str = ""
    """Never shortened: a flow checks `fits_field` first."""
    hint: str = ""
    """At most 100 characters."""
    placeholder: str = ""
    """At most 100 characters."""
    required: bool = True
    max_length: int = FIELD_LIMIT
    choices: tuple[Choice, ...] = ()
    max_files: int = 1
    """At most ten."""


@dataclass(frozen=True)
class Form:
    action: Action
    title: str
    """At most 24 characters, like `submit`."""
    submit: str
    fields: tuple[Field, ...]
    """Discord shows only the first five, so the rest must be ones that a flow can do without."""

    def filled(self, values: Mapping[str, str]) -> Self:
        fields = (
            replace(field, value=values.get(field.name, field.value)) for field in self.fields
        )
        return replace(self, fields=tuple(fields))


def utf16_length(text: str) -> int:
    """The stricter of the two ways in which a platform may count characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, limit: int) -> str:
    if utf16_length(text) <= limit:
        return text
    kept = text.encode("utf-16-le", "surrogatepass")[: 2 * (limit - 1)]
    return kept.decode("utf-16-le", "ignore") + "…"


def fits_field(text: str) -> bool:
    return utf16_length(text) <= FIELD_LIMIT


def ids_in(value: str) -> tuple[str, ...]:
    """The value of a field for people."""
    return tuple(filter(None, value.split(",")))
