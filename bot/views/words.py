"""Sentences of one language, as strings and as lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter

from bot.chat.cards import Action, Button, Card, Style
from bot.chat.text import Line, Span, Strong, line
from core.locales import Language, Phrase, say, template

DOT = " · "


@dataclass(frozen=True)
class Words:
    language: Language

    def __call__(self, code: str, /, **args: str | float | Phrase) -> str:
        return say(self.language, code, **args)

    def of(self, phrase: Phrase) -> str:
        return phrase.say(self.language)

    def line(self, code: str, /, **args: str | int | Span | Line) -> Line:
        """Fill a sentence with spans, such as a person or a time."""
        parts: list[str | Span | Line] = []
        for literal, name, _, _ in Formatter().parse(
            template(code, self.language, args.get("count"))
        ):
            value = args[name] if name else ""
            parts += (literal, str(value) if isinstance(value, int) else value)
        return line(*parts)

    def listed(self, items: Iterable[str]) -> str:
        return self("common.list_separator").join(items)

    def button(
        self, code: str, action: str, *args: str | int, style: Style = Style.PLAIN
    ) -> Button:
        return Button(self(code), Action.of(action, *args), style)

    def notice(self, phrase: Phrase, *buttons: Button) -> Card:
        """A card of one sentence."""
        return Card(line(self.of(phrase)), buttons=buttons)


def dotted(*parts: str | Span | Line | None) -> Line:
    """Join the parts that are there with middle dots."""
    joined: Line = ()
    for part in filter(None, parts):
        joined = line(joined, DOT if joined else "", part)
    return joined


def labelled(label: str, text: str | Line) -> Line:
    return line(Strong(label), "  ", text)


def excerpt(text: str, limit: int) -> str:
    """The text on one line, shortened to the limit."""
    flat = " ".join(text.split())
    return flat if len(flat) <= limit else flat[: limit - 1].rstrip() + "…"
