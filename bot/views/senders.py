"""Naming the token that sent something, and its owner."""

from bot.chat.text import Code, Line, Person
from bot.views.words import Words


def token_named(name: str, owner: str, words: Words) -> Line:
    if owner:
        return words.line("token.named_with_owner", name=Code(name), person=Person(owner))
    return words.line("token.named", name=Code(name))


def sent_by(name: str, owner: str, words: Words) -> Line:
    return words.line("token.sent_by", token=token_named(name, owner, words))


def writer_named(person: str, via: str, words: Words) -> Line:
    return token_named(via, person, words) if via else (Person(person),)
