"""Buttons that turn the pages of a list."""

from bot.chat.cards import Button
from bot.views.words import Words


def page_buttons(
    words: Words, action: str, *args: str | int, page: int, more: bool
) -> tuple[Button, ...]:
    """Pages count from 1, and the page is the action's last argument."""
    back = [words.button("common.previous", action, *args, page - 1)] if page > 1 else []
    forward = [words.button("common.next", action, *args, page + 1)] if more else []
    return (*back, *forward)
