"""The link that signs a person in to the panel."""

from bot.chat.cards import Card, Small
from bot.chat.text import Link, line
from bot.views.words import Words


def sign_in_address(server: str, secret: str) -> str:
    """The secret is in the fragment, which no link preview or access log gets."""
    return f"{server.rstrip('/')}/magi/#/sign-in/{secret}"


def link_card(address: str, minutes: int, words: Words) -> Card:
    return Card(
        line(Link(words("panel.open"), address)),
        (Small(line(words("panel.link_is_yours", minutes=minutes))),),
    )
