"""People's messages and files, read out of Slack's payloads."""

from collections.abc import Sequence
from functools import partial

from bot.chat.events import Said, Upload
from bot.slack.api import Api, Json
from bot.slack.markup import as_read, mentioned_in
from bot.slack.people import People

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message", "bot_message")


def is_written(message: Json) -> bool:
    """Joins, edits, deletions and topic changes arrive as messages too."""
    return message.get("subtype") in _WRITTEN


def is_by_bot(message: Json) -> bool:
    return bool(message.get("bot_id")) or message.get("user") in (None, "USLACKBOT")


def upload(api: Api, file: Json) -> Upload:
    return Upload(file.get("name", ""), file.get("size", 0), partial(api.download, file))


async def read(api: Api, people: People, messages: Sequence[Json]) -> list[Said]:
    names = await people.names(mentioned_in(" ".join(m.get("text", "") for m in messages)))
    return [
        Said(
            id=message["ts"],
            author=message.get("user") or message.get("bot_id", ""),
            text=as_read(message.get("text", ""), names),
            by_bot=is_by_bot(message),
            uploads=tuple(upload(api, file) for file in message.get("files", ())),
        )
        for message in messages
    ]
