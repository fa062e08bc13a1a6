"""Reading back a channel or a thread."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.chat.events import Thread
from bot.chat.ports import MessageGone, Place, Undeliverable
from bot.slack import messages
from bot.slack.api import Api, Json, Request
from bot.slack.failures import explained
from bot.slack.people import People

_LATEST = 100
_PAGE = 500


async def read_thread(api: Api, people: People, place: Place) -> Thread:
    if not place.thread:
        return Thread()
    try:
        with explained(place.scope.channel):
            kept, omitted = await _replies(api, place.scope.channel, place.thread, _LATEST)
    except (Undeliverable, MessageGone):
        return Thread(unreadable=True)
    return Thread(await messages.read(api, people, kept), omitted)


async def latest(api: Api, place: Place) -> Sequence[Json]:
    """The last messages of a thread or a channel; none where the bot may not read them."""
    channel = place.scope.channel
    with suppress(Undeliverable, MessageGone), explained(channel):
        if place.thread:
            return (await _replies(api, channel, place.thread, _PAGE))[0]
        page = await _read(
            api, channel, lambda slack: slack.conversations_history(channel=channel, limit=_PAGE)
        )
        return list(page["messages"])
    return []


async def _replies(api: Api, channel: str, thread: str, most: int) -> tuple[list[Json], bool]:
    """The first message and the latest replies, and whether there were more."""
    first: list[Json] = []
    replies: deque[Json] = deque(maxlen=most)
    count = 0
    query: Json = {"channel": channel, "ts": thread, "limit": _PAGE}
    while True:
        page = await _read(api, channel, lambda slack: slack.conversations_replies(**query))
        for message in filter(messages.is_written, page["messages"]):
            if message["ts"] == thread:  # any page may repeat it
                first = [message]
            else:
                replies.append(message)
                count += 1
        query["cursor"] = (page.get("response_metadata") or {}).get("next_cursor")
        if not query["cursor"]:
            return [*first, *replies], count > most


async def _read(api: Api, channel: str, request: Request) -> AsyncSlackResponse:
    return await api.as_member(channel, partial(api.call_repeatable, request))
