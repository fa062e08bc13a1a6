"""Reading a typed slash command against the catalogue."""

import re

from bot.chat.commands import Catalogue, Command, Option
from bot.chat.events import Invoked
from bot.chat.flags import QUESTION_MARKS, split_flags
from core.locales import Refusal, phrase

_NUMBER = re.compile(r"(?:[#＃]|no\.? ?)?(\d{1,18})", re.I)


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
        # "Ask the customer?" is a sentence, so the word that forces a reading is lower case.
        if (first if command.options == bare.options else first.lower()) != command.name:
            return None
        text = "".join(rest)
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


def _is_for(bare: Command, words: str) -> bool:
    return words.endswith(QUESTION_MARKS) or bool(split_flags(words, bare.options)[1])


def _fit(option: Option, words: str) -> str | None:
    if option.kind == "number":
        number = _NUMBER.fullmatch(words)
        return str(int(number[1])) if number else None
    if option.kind == "choice":
        return words.lower() if words.lower() in option.choices else None
    return words
