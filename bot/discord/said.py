"""All the words and files of a Discord message, as a person reads them."""

import re
from collections.abc import Iterable, Iterator

import aiohttp
import discord

from bot.chat.cards import Action
from bot.chat.events import Said
from bot.discord.marks import unmarked
from bot.discord.names import readable
from bot.discord.payloads import action_of
from core.locales import Refusal, phrase
from core.service.upload import Upload

_ESCAPE = re.compile(r"\\([^\w\s]|_)")


def said_of(message: discord.Message, content: str | None = None) -> Said:
    """`content` replaces the message's own. A forwarded message counts as part of it."""
    forwarded = message.message_snapshots
    words = [message.content if content is None else content, *_words_below(message)]
    for original in forwarded:
        words += [original.content, *_words_below(original)]
    if poll := message.poll:
        words += [poll.question, *(answer.text for answer in poll.answers)]
    names = {str(user.id): user.display_name for user in (message.author, *message.mentions)}
    text = readable("\n".join(filter(None, words)).strip(), names, message.guild)
    by_us = message.author.id == message._state.self_id
    files = [*message.attachments, *(file for m in forwarded for file in m.attachments)]
    return Said(
        id=str(message.id),
        author=str(message.author.id),
        text=_ESCAPE.sub(r"\1", unmarked(text)) if by_us else text,
        by_bot=message.author.bot or message.webhook_id is not None,
        uploads=tuple(map(upload_of, files)),
        by_us=by_us,
        name=message.author.display_name,
        actions=tuple(_actions(message.components)) if by_us else (),
    )


def is_withheld(message: discord.Message) -> bool:
    """Without the message content intent, Discord sends other people's messages emptied."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    shown = any(m.content or m.embeds or m.attachments or m.components or m.stickers for m in parts)
    return not (shown or message.poll or message.flags.loading)


def upload_of(file: discord.Attachment) -> Upload:
    async def read() -> bytes:
        try:
            return await file.read()
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            raise Refusal(phrase("discord.file_unreadable", name=file.filename)) from error

    media_type = (file.content_type or "").partition(";")[0].strip()
    return Upload(file.filename, file.size, read, media_type)


def _words_below(message: discord.Message | discord.MessageSnapshot) -> Iterator[str]:
    """An alert has its words in embeds or components. Other embeds are previews of links."""
    for embed in message.embeds:
        if embed.type in (None, "rich"):
            fields = (f"{field.name}: {field.value}" for field in embed.fields)
            above = (embed.author.name, embed.title, embed.description)
            yield from filter(None, (*above, *fields, embed.footer.text))
    for component in _flattened(message.components):
        if isinstance(component, discord.TextDisplay):
            yield component.content


def _actions(components: Iterable[object]) -> Iterator[Action]:
    for control in _flattened(components):
        if isinstance(control, discord.Button) and control.custom_id:
            yield action_of(control.custom_id)
        elif isinstance(control, discord.SelectMenu):
            yield from (action_of(option.value) for option in control.options)


def _flattened(components: Iterable[object]) -> Iterator[object]:
    for component in components:
        yield component
        yield from _flattened(getattr(component, "children", ()))
