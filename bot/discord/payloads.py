"""Cards, forms and files as discord.py sends them.

Views and modals are stopped before they are sent, so the library keeps none in memory. What comes
back is routed by `custom_id` alone, which works after a restart too.
"""

from collections.abc import Sequence
from io import BytesIO
from typing import TypedDict

import discord
from discord import ui

from bot.chat.cards import Action, Button, Card, File, Menu, Preformatted, Small, Style
from bot.chat.forms import Field, Form, clip, ids_in
from bot.chat.text import Mention
from bot.discord import limits
from bot.discord.layout import lay_out

_STYLES = {
    Style.PLAIN: discord.ButtonStyle.secondary,
    Style.PRIMARY: discord.ButtonStyle.primary,
    Style.DANGER: discord.ButtonStyle.danger,
}


class MessageParts(TypedDict):
    """The arguments that every way of sending or editing a message takes."""

    content: str
    embeds: Sequence[discord.Embed]
    view: ui.View
    allowed_mentions: discord.AllowedMentions


def message_of(card: Card, mark: str = "") -> MessageParts:
    layout = lay_out(card)
    view = ui.View(timeout=None)
    for position, button in enumerate(card.buttons):
        view.add_item(_button(position, button))
    for position, menu in enumerate(card.menus):
        if menu.items:
            view.add_item(_menu(position, menu))
    view.stop()
    people = [discord.Object(id) for id in mentioned_in(card)]
    return MessageParts(
        content=layout.content + mark,
        embeds=layout.embeds,
        view=view,
        allowed_mentions=discord.AllowedMentions(
            everyone=False, users=people or False, roles=False, replied_user=False
        ),
    )


def mentioned_in(card: Card) -> list[str]:
    """Whom the card is to notify. Discord does so only for a new message's content."""
    parts = (part for part in (card.headline, *card.body) if not isinstance(part, Preformatted))
    spans = (span for part in parts for span in (part.line if isinstance(part, Small) else part))
    ids = {span.id for span in spans if isinstance(span, Mention) and span.id.isdecimal()}
    return sorted(ids)[: limits.MENTIONS]


def modal_of(form: Form, interaction_id: int) -> ui.Modal:
    """Each opening has its own id, or a client would restore old typing over the new values."""
    modal = ui.Modal(
        title=limits.label(form.title, limits.MODAL_TITLE),
        custom_id=custom_id(interaction_id, form.action),
    )
    for field in form.fields[: limits.FIELDS]:
        modal.add_item(
            ui.Label(
                text=limits.label(field.label, limits.FIELD_LABEL),
                description=clip(field.hint, limits.DESCRIPTION) or None,
                component=_input(field),
            )
        )
    modal.stop()
    return modal


def files_of(file: File | None) -> list[discord.File]:
    """A fresh list for each attempt, since sending uses it up."""
    return [discord.File(BytesIO(file.content), file.name)] if file else []


def custom_id(number: int, action: Action) -> str:
    """The number keeps apart two controls that ask for the same thing."""
    return f"{number:x}:{action.encode()}"


def action_of(custom_id: str) -> Action:
    return Action.decode(custom_id.partition(":")[2])


def _button(position: int, button: Button) -> ui.Button[ui.View]:
    return ui.Button(
        label=limits.label(button.label, limits.BUTTON_LABEL),
        style=_STYLES[button.style],
        custom_id=custom_id(position, button.action),
    )


def _menu(position: int, menu: Menu) -> ui.Select[ui.View]:
    return ui.Select(
        custom_id=f"menu-{position}",
        placeholder=limits.label(menu.placeholder, limits.PLACEHOLDER),
        options=[
            discord.SelectOption(
                label=limits.label(item.label, limits.OPTION_LABEL),
                value=custom_id(number, item.action),
            )
            for number, item in enumerate(menu.items)
        ],
    )


def _input(field: Field) -> ui.Item[ui.Modal]:
    placeholder = clip(field.placeholder, limits.PLACEHOLDER) or None
    match field.kind:
        case "file":
            return ui.FileUpload(
                custom_id=field.name,
                required=field.required,
                min_values=int(field.required),
                max_values=field.max_files,
            )
        case "people":
            picked = [discord.Object(id) for id in ids_in(field.value) if id.isdecimal()]
            return ui.UserSelect(
                custom_id=field.name,
                placeholder=placeholder,
                required=field.required,
                min_values=int(field.required),
                max_values=limits.PEOPLE,
                default_values=picked[: limits.PEOPLE],
            )
        case "choice":
            options = [
                discord.SelectOption(
                    label=limits.label(choice.label, limits.OPTION_LABEL),
                    value=choice.value,
                    default=choice.value == field.value,
                )
                for choice in field.choices
            ]
            return ui.Select(
                custom_id=field.name,
                placeholder=placeholder,
                options=options,
                required=field.required,
                min_values=int(field.required),
            )
        case _:
            if field.kind == "date":  # Discord has no date picker
                placeholder = placeholder or "YYYY-MM-DD"
            long = field.kind == "paragraph"
            return ui.TextInput(
                custom_id=field.name,
                style=discord.TextStyle.long if long else discord.TextStyle.short,
                placeholder=placeholder,
                default=field.value or None,
                required=field.required,
                max_length=min(max(field.max_length, len(field.value)), limits.FIELD_TEXT),
            )
