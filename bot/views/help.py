"""The commands, as they are typed."""

from bot.chat.cards import Card, Part, Small
from bot.chat.commands import Catalogue, Command, Option
from bot.chat.flags import is_flag
from bot.chat.text import Code, Strong, line
from bot.views.words import Words


def help_card(catalogue: Catalogue, words: Words) -> Card:
    return Card(line(Strong(words("command.help_title"))), usage(catalogue, words))


def usage(catalogue: Catalogue, words: Words) -> tuple[Part, ...]:
    parts: list[Part] = []
    for command in sorted(catalogue.commands, key=lambda each: (each.root, bool(each.name))):
        if command.name == "help":
            continue
        parts.append(line(Code(_typed(command, catalogue)), "  ", words(command.description)))
        flags = [] if command.name else [each for each in command.options if is_flag(each)]
        parts += (Small(line(Code(_flag(each)), "  ", words(each.description))) for each in flags)
    return (*parts, line(words("command.help_threads")))


def _typed(command: Command, catalogue: Catalogue) -> str:
    name = "" if command.typed_as_choice else command.name
    values = ("|".join(o.choices) or o.name.upper() for o in command.options if o.positional)
    return " ".join(filter(None, (f"/{catalogue.root_names[command.root]}", name, *values)))


def _flag(option: Option) -> str:
    if option.choices:
        return " | ".join(f"--{choice}" for choice in option.choices)
    return f"--{option.name}" + (' "…"' if option.kind == "text" else "")
