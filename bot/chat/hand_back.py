"""Returning what somebody typed, since their message box or form is empty by now."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.cards import Card, File, Preformatted
from bot.chat.events import Event, Invoked, Mistyped, Submitted
from bot.chat.forms import fits_field
from bot.chat.ports import Interaction

log = logging.getLogger(__name__)


def typed_in(event: Event) -> list[str]:
    match event:
        case Mistyped(text):
            texts = [text]
        case Invoked(command, options):
            texts = [options.get(each.name, "") for each in command.options if each.kind == "text"]
        case Submitted(values=values, typed=typed):
            texts = [text for name, text in values.items() if name in typed]
        case _:
            texts = []
    return list(filter(None, texts))


async def hand_back(interaction: Interaction, notice: Card, typed: Sequence[str]) -> None:
    """What a card might shorten goes as a file too."""
    card, whole = replace(notice, body=tuple(map(Preformatted, typed))), "\n\n".join(typed)
    if not fits_field(whole):
        try:
            await interaction.refuse(
                {}, card, File("your-text.txt", whole.encode(errors="replace"))
            )
            return
        except Exception:
            log.exception("A text could not be handed back as a file")
    await interaction.refuse({}, card)
