"""People's messages and files, read out of Slack's payloads."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePath

from bot.chat.cards import Action
from bot.chat.events import Said
from bot.slack.api import Api, Json, SlackError
from bot.slack.markup import as_read, mentioned_in
from bot.slack.message_text import attachments_of, words_of
from bot.slack.people import People
from core.service.upload import Upload

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message", "bot_message")
_SNIPPET_SUFFIXES = {"markdown": ".md", "json": ".json", "csv": ".csv"}
_FILE_INFO_WAIT = 1.5


def is_written(message: Json) -> bool:
    """Joins, edits, deletions and topic changes arrive as messages too."""
    return message.get("subtype") in _WRITTEN


def is_by_bot(message: Json) -> bool:
    return bool(message.get("bot_id")) or message.get("user") in (None, "USLACKBOT")


def upload(api: Api, file: Json) -> Upload:
    name, media_type = file.get("name") or file.get("id", ""), file.get("mimetype", "")
    if media_type == "text/plain" and not PurePath(name).suffix[1:].isalpha():
        name += _SNIPPET_SUFFIXES.get(file.get("filetype", ""), ".txt")  # a snippet has a title
    return Upload(name, file.get("size", 0), partial(api.download, file), media_type)


async def read(api: Api, people: People, messages: Sequence[Json]) -> tuple[Said, ...]:
    us, texts = await api.identity(), [words_of(message) for message in messages]
    stubs = [f for m in messages for f in _files(m) if f.get("file_access") == "check_file_info"]
    names, _ = await asyncio.gather(
        people.names(mentioned_in(" ".join(texts))),
        asyncio.gather(*(_complete(api, file) for file in stubs)),
    )

    def said(message: Json, text: str) -> Said:
        by_us = message.get("user") == us.bot_user or message.get("bot_id", "") == us.bot
        return Said(
            id=message["ts"],
            author=message.get("user") or message.get("bot_id", ""),
            text=as_read(text, names),
            by_bot=is_by_bot(message),
            uploads=tuple(upload(api, file) for file in _files(message)),
            by_us=by_us,
            name=_author_name(message) or people.name_if_known(message.get("user", "")),
            actions=tuple(_actions(message)) if by_us else (),
        )

    return tuple(map(said, messages, texts))


def _files(message: Json) -> Iterator[Json]:
    for holder in (message, *attachments_of(message)):
        yield from (file for file in holder.get("files") or () if file.get("mode") != "tombstone")


async def _complete(api: Api, file: Json) -> None:
    """In a Slack Connect event a file is only an id. If it stays one, reading it is refused."""
    with suppress(SlackError, TimeoutError):
        async with asyncio.timeout(_FILE_INFO_WAIT):
            answer = await api.call_repeatable(lambda slack: slack.files_info(file=file["id"]))
        file.update({"file_access": "visible"} | answer["file"])


def _author_name(message: Json) -> str:
    person, bot = message.get("user_profile") or {}, message.get("bot_profile") or {}
    names = (person.get("display_name"), person.get("real_name"), message.get("username"))
    return str(next(filter(None, names), bot.get("name", "")))


def _actions(message: Json) -> Iterator[Action]:
    for holder in (message, *message.get("attachments", ())):
        for block in holder.get("blocks", ()):
            for control in block["elements"] if block["type"] == "actions" else ():
                yield from (Action.decode(c["value"]) for c in control.get("options", [control]))
