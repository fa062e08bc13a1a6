"""Reading a typed slash command against the catalogue."""

import re

from bot.chat.commands import Catalogue, Command, Option, number_in
from bot.chat.events import Invoked
from bot.chat.flags import QUESTION_MARKS, split_flags
from core.locales import Refusal, phrase

_OBJECT = re.compile(r"(?:the|our|my|your|their|all|each|every(?:one|body)?|them)\b")


def parse(catalogue: Catalogue, slash: str, text: str) -> Invoked:
    """A first word is a subcommand only if the rest fits it. Raises Refusal for bad flags."""
    commands = [c for c in catalogue.commands if f"/{catalogue.root_names[c.root]}" == slash]
    bare = next((command for command in commands if not command.name), None)
    if bare is None:
        raise Refusal(phrase("slack.unknown_command", command=slash))
    text = text.strip()
    for command in commands:
        if command.name and (invoked := _as_subcommand(command, bare, slash, text)):
            return invoked
    words, options = split_flags(text, bare.options)
    if words and (positional := positional_of(bare)):
        options[positional.name] = words
    return Invoked(bare, options)


def positional_of(command: Command) -> Option | None:
    return next((o for o in command.options if o.positional and o.kind != "file"), None)


def _as_subcommand(command: Command, bare: Command, slash: str, text: str) -> Invoked | None:
    if not command.typed_as_choice:
        first, *rest = text.split(maxsplit=1) or [""]
        text = "".join(rest)
        if first.lower() != command.name or _is_sentence(command, bare, first, text):
            return None
    words, options = split_flags(text, command.options)
    positional = positional_of(command)
    if not words:
        if command.typed_as_choice:
            return None
        if positional and positional.required:
            usage = f"{slash} {command.name} {positional.name.upper()}"
            raise Refusal(phrase("slack.incomplete_command", usage=usage))
        return Invoked(command, options)
    if positional is None or (value := _fit(positional, words)) is None:
        return None
    # A subcommand that takes the bare command's own text exists to force that reading.
    if positional.name not in (option.name for option in bare.options) and _is_for(bare, words):
        return None
    return Invoked(command, {**options, positional.name: value})


def _is_sentence(command: Command, bare: Command, first: str, rest: str) -> bool:
    """Whether the name of a subcommand that takes a question is the question's own first word.

    It is in "Ask the customer?" and "poll our users?", unless a flag of the subcommand follows.
    """
    if not set(bare.options) <= set(command.options) or not bare.options:
        return False
    if command.options == bare.options:  # it exists to force this reading
        return first != command.name
    given = split_flags(rest, command.options)[1]
    if given.keys() - {option.name for option in bare.options}:
        return False
    return first != command.name or bool(_OBJECT.match(rest))


def _is_for(bare: Command, words: str) -> bool:
    return words.endswith(QUESTION_MARKS) or bool(split_flags(words, bare.options)[1])


def _fit(option: Option, words: str) -> str | None:
    if option.kind == "number":
        return None if (number := number_in(words)) is None else str(number)
    if option.kind == "choice":
        return words.lower() if words.lower() in option.choices else None
    return words
