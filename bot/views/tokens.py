"""A channel's tokens, the form for a new one, and the one showing of its secret."""

from collections.abc import Sequence

from bot.chat.cards import Action, Button, Card, Menu, Preformatted, Small, Style
from bot.chat.forms import Choice, Field, Form
from bot.chat.text import Strong, Time, line
from bot.views.senders import token_named
from bot.views.words import Words, dotted
from core.service.public.tokens import NAME_LIMIT, ListedToken


def tokens_card(tokens: Sequence[ListedToken], words: Words, news: str = "") -> Card:
    rows = (
        dotted(
            token_named(each.name, each.owner, words),
            words("token.admin") if each.admin else "",
            Time(each.created_at),
        )
        for each in tokens
    )
    items = tuple(Button(each.name, Action.of("token.revoke", each.name)) for each in tokens)
    return Card(
        headline=dotted(Strong(words("token.title")), news),
        body=(*rows, Small(line(words("token.about")))),
        buttons=(words.button("token.new", "token.new", style=Style.PRIMARY),),
        menus=(Menu(words("token.revoke"), items),) if items else (),
    )


def token_form(owner: str, words: Words) -> Form:
    rights = (Choice("member", words("token.member")), Choice("admin", words("token.admin")))
    fields = (
        Field("name", words("token.name"), placeholder="ci", max_length=NAME_LIMIT),
        Field("owner", words("token.owner"), "people", owner, hint=words("token.owner_hint")),
        Field("rights", words("token.rights"), "choice", "member", choices=rights),
    )
    return Form(Action.of("token.new"), words("token.new"), words("common.save"), fields)


def secret_card(name: str, secret: str, words: Words) -> Card:
    return Card(
        headline=line(Strong(words("token.made", name=name))),
        body=(Preformatted(secret), Small(line(words("token.shown_once")))),
    )
