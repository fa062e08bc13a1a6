"""Sentences as a code with arguments, worded when they are shown."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import TypeAlias

from core.locales.language import Language
from core.records import Record

Argument: TypeAlias = "str | int | float | Phrase"


class Phrase(Record):
    """A sentence that has no language yet."""

    code: str
    args: Mapping[str, Argument] = {}

    def say(self, language: Language) -> str:
        return say(language, self.code, **self.args)


class Refusal(Exception):
    """Something cannot be done, for a reason that the person should read."""

    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason.code)
        self.reason = reason


def phrase(code: str, /, **args: Argument) -> Phrase:
    return Phrase(code=code, args=args)


def verbatim(text: str) -> Phrase:
    """Wrap text that arrived already worded."""
    return phrase("common.verbatim", text=text)


def say(language: Language, code: str, /, **args: Argument) -> str:
    worded = {
        name: value.say(language) if isinstance(value, Phrase) else value
        for name, value in args.items()
    }
    return template(code, language, args.get("count")).format_map(worded)


def template(code: str, language: Language, count: object = None) -> str:
    """Return the sentence with its `{placeholders}` unfilled."""
    subject, name = code.split(".", 1)
    wordings = _catalogue(subject)[name]
    return (count == 1 and wordings.get(f"{language}_one")) or wordings[language]


def templates(subjects: Iterable[str], language: Language) -> dict[str, str]:
    """Every sentence of these subjects by its code, and a singular as `code_one`."""
    return {
        f"{subject}.{name}{form.removeprefix(language)}": wording
        for subject in subjects
        for name, wordings in _catalogue(subject).items()
        for form, wording in wordings.items()
        if form.startswith(language)
    }


def read_all() -> None:
    """Otherwise each subject's file is read when it is first needed."""
    for file in files("core.locales").iterdir():
        if file.name.endswith(".toml"):
            _catalogue(file.name.removesuffix(".toml"))


@cache
def _catalogue(subject: str) -> dict[str, dict[str, str]]:
    if not subject.isidentifier():  # an imported code could be a path
        raise KeyError(subject)
    return tomllib.loads((files("core.locales") / f"{subject}.toml").read_text("utf-8"))
