"""The Chat port on Slack."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial

from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from bot.chat.cards import Card, File
from bot.chat.events import Thread
from bot.chat.ports import Place, Posted, Reply, Undeliverable
from bot.slack import cards, history, text_files
from bot.slack.api import Api, Json, OutcomeUnknown, Request, SlackError
from bot.slack.failures import explained, is_direct
from bot.slack.pacing import Pacer
from bot.slack.people import People
from bot.slack.recent import Recent
from core.records import Scope, new_key

_INERT: Json = {"unfurl_links": False, "unfurl_media": False, "mrkdwn": False}


class SlackChat:
    def __init__(self, api: Api, people: People, pacer: Pacer) -> None:
        self._api = api
        self._people = people
        self._pacer = pacer
        self._sent: Recent[str] = Recent()
        self._in_doubt: Recent[None] = Recent()
        self._file_ids: Recent[str] = Recent()

    async def post(
        self,
        place: Place,
        card: Card,
        *,
        key: str,
        answering: Reply | None = None,
        resumed: bool = False,
    ) -> Posted:
        channel, tag = place.scope.channel, _tag(place, key)
        message = await self._draw(card, tag)

        async def send() -> str:
            return str((await self._post(channel, place.thread, message))["ts"])

        def is_it(found: Json) -> bool:
            return any(block.get("block_id") == tag for block in found.get("blocks", ()))

        async def redraw(ts: str) -> None:
            await self._update(channel, ts, message)

        if resumed:
            self._in_doubt[tag] = None
        with explained(channel):
            ts = await self._once(tag, place, send, is_it, redraw if resumed else None)
        return Posted(place=place, id=ts)

    async def edit(self, message: Posted, card: Card, *, answering: Reply | None = None) -> None:
        channel, drawn = message.place.scope.channel, await self._draw(card)
        with explained(channel):
            await self._update(channel, message.id, drawn)

    async def link(self, message: Posted) -> str | None:
        """The form that chat.getPermalink gives, without a call for each row of a list."""
        try:
            home = URL((await self._api.identity()).url)
        except SlackError:
            return None
        channel, thread = message.place.scope.channel, message.place.thread
        url = home / "archives" / channel / f"p{message.id.replace('.', '')}"
        return str(url.with_query(thread_ts=thread, cid=channel) if thread else url)

    async def open_thread(self, message: Posted, title: str) -> Place:
        return message.place.but(thread=message.place.thread or message.id)

    async def attach(self, place: Place, file: File, *, key: str) -> None:
        channel, tag = place.scope.channel, _tag(place, f"file {key}")

        async def upload(slack: AsyncWebClient) -> AsyncSlackResponse:
            self._file_ids[tag] = id = await self._api.upload(file.name, file.content)
            return await slack.files_completeUploadExternal(
                files=[{"id": id, "title": file.name}], channel_id=channel, thread_ts=place.thread
            )

        async def send() -> str:
            return str((await self._share(channel, upload))["files"][0]["id"])

        def is_it(found: Json) -> bool:
            return any(each["id"] == self._file_ids.get(tag) for each in found.get("files", ()))

        try:
            with explained(channel, otherwise="slack.no_uploads"):
                await self._once(tag, place, send, is_it)
        except Undeliverable:
            if not (parts := text_files.as_cards(file)):
                raise
            for number, part in enumerate(parts):
                await self.post(place, part, key=f"file {key} {number}")

    async def read_thread(self, place: Place) -> Thread:
        return await history.read_thread(self._api, self._people, place)

    async def names(self, people: Collection[str]) -> dict[str, str]:
        return await self._people.names(people)

    async def notify(self, person: str, card: Card) -> None:
        with explained(person, otherwise="slack.no_direct_message"):
            await self._post(person, None, await self._draw(card))

    async def tell(self, reply: Reply, card: Card) -> None:
        # Once a handle has run out, its owner may be away, and would miss an ephemeral message.
        await self.whisper(reply, card, present=not reply.handle)

    async def whisper(self, reply: Reply, card: Card, *, present: bool) -> None:
        """Try the response URL, then an ephemeral message if the person is there, then a DM."""
        channel, thread = reply.place.scope.channel, reply.place.thread
        message = await self._draw(card)
        here: Json = message | ({"thread_ts": thread} if thread else {})
        beside = {"response_type": "ephemeral", "replace_original": False}
        if await self._api.respond(reply.handle, here | beside | _INERT):
            return
        if present and not is_direct(channel):
            with suppress(SlackError):
                await self._api.call(
                    lambda slack: slack.chat_postEphemeral(
                        channel=channel, user=reply.person, **here
                    )
                )
                return
        if not is_direct(channel):
            message = await self._draw(card.without_controls())
        with explained(reply.person):
            await self._post(reply.person, None, message)

    async def redraw(self, response_url: str, card: Card) -> bool:
        """Replace the message whose click gave this URL, if the URL still works."""
        message = await self._draw(card) | _INERT
        return await self._api.respond(response_url, message | {"replace_original": True})

    async def send_file(self, scope: Scope, person: str, file: File) -> str:
        """A file cannot be ephemeral, so it goes to the person's DM, whose id is returned."""
        with explained(person):
            opened = await self._api.call_repeatable(
                lambda slack: slack.conversations_open(users=person)
            )
        channel: str = opened["channel"]["id"]
        await self.attach(Place(scope=scope.but(channel=channel)), file, key=new_key())
        return channel

    async def publish_home(self, person: str, card: Card, metadata: str) -> None:
        view = cards.home(card, await self._people.names(cards.people_in(card)))
        view["private_metadata"] = metadata
        with explained(person):
            await self._api.call_repeatable(
                lambda slack: slack.views_publish(user_id=person, view=view)
            )

    async def _draw(self, card: Card, tag: str = "headline") -> Json:
        return cards.message(card, await self._people.names(cards.people_in(card)), tag)

    async def _post(self, channel: str, thread: str | None, message: Json) -> AsyncSlackResponse:
        return await self._share(
            channel,
            lambda slack: slack.chat_postMessage(
                channel=channel, thread_ts=thread, **message, **_INERT
            ),
        )

    async def _update(self, channel: str, ts: str, message: Json) -> None:
        await self._api.call_repeatable(
            lambda slack: slack.chat_update(channel=channel, ts=ts, parse="none", **message)
        )

    async def _share(self, channel: str, request: Request) -> AsyncSlackResponse:
        if wait := self._pacer.book(channel):
            await asyncio.sleep(wait)
        return await self._api.as_member(channel, partial(self._api.call, request))

    async def _once(
        self,
        tag: str,
        place: Place,
        send: Callable[[], Awaitable[str]],
        is_it: Callable[[Json], bool],
        when_found: Callable[[str], Awaitable[None]] | None = None,
    ) -> str:
        """Slack has no idempotency key, so after a doubtful try, look before sending again."""

        async def find_or_send() -> str:
            earlier = await history.latest(self._api, place) if tag in self._in_doubt else ()
            if found := next(filter(is_it, earlier), None):
                if when_found:
                    await when_found(found["ts"])
                return str(found["ts"])
            self._in_doubt[tag] = None
            return await send()

        if tag in self._sent:
            if when_found:
                await when_found(self._sent[tag])
            return self._sent[tag]
        try:
            sent = await find_or_send()
        except OutcomeUnknown:
            sent = await find_or_send()
        self._sent[tag] = sent
        self._in_doubt.pop(tag, None)
        return sent


def _tag(place: Place, key: str) -> str:
    """Anyone in the channel can read a block id, so it holds only a digest of the key."""
    return "key-" + hashlib.sha256(f"{place.scope.channel} {key}".encode()).hexdigest()[:32]
