"""A message as every platform can show it.

Views keep a card's text under about 5,000 characters. Adapters still enforce their platform's
limits, after escaping, by shortening the longest text with an ellipsis.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from bot.chat.text import Line

PAGE_SIZE = 25


@dataclass(frozen=True)
class Action:
    """What a button or form asks for. Posted buttons outlive releases, so names never change."""

    name: str
    args: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, *args: str | int) -> Self:
        return cls(name, tuple(map(str, args)))

    def encode(self) -> str:
        """At most 80 characters, which leaves an adapter 20 for its own use."""
        encoded = ":".join((self.name, *self.args))
        if len(encoded) > 80 or any(":" in arg for arg in self.args):
            raise ValueError(f"not a valid action: {self.name}")
        return encoded

    @classmethod
    def decode(cls, encoded: str) -> Self:
        name, *args = encoded.split(":")
        return cls(name, tuple(args))


class Style(Enum):
    PLAIN = auto()
    PRIMARY = auto()
    DANGER = auto()


@dataclass(frozen=True)
class Button:
    label: str
    action: Action
    style: Style = Style.PLAIN


@dataclass(frozen=True)
class Menu:
    """Up to PAGE_SIZE buttons folded into a drop-down. Picking one is a click."""

    placeholder: str
    items: tuple[Button, ...]
    minor: bool = False
    """Up to five lesser actions, which a platform may tuck behind an icon."""


class Colour(Enum):
    BLUE = 0x2F80ED
    RED = 0xE5383B
    AMBER = 0xF5A623
    GREY = 0x8D939C

    @property
    def hex(self) -> str:
        return f"#{self.value:06x}"


@dataclass(frozen=True)
class Block:
    """A coloured bar beside a title and a few lines."""

    colour: Colour
    title: Line
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Small:
    """A line in small print."""

    line: Line


@dataclass(frozen=True)
class Preformatted:
    text: str


Part = Line | Small | Preformatted


@dataclass(frozen=True)
class Card:
    """Top to bottom: headline, body (each part on a new line), blocks, footer, controls."""

    headline: Line
    """Also the notification text."""
    body: tuple[Part, ...] = ()
    blocks: tuple[Block, ...] = ()
    footer: Line = ()
    buttons: tuple[Button, ...] = ()
    """At most ten."""
    menus: tuple[Menu, ...] = ()
    """At most three."""

    def without_controls(self) -> Self:
        """For a card sent outside its channel, where its buttons would name other records."""
        return replace(self, buttons=(), menus=())


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
