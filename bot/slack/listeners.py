"""Slack's payloads as neutral events. Each flow runs as a task, and is acknowledged when done."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.chat.cards import Action
from bot.chat.commands import Catalogue
from bot.chat.events import Clicked, HomeOpened, Mentioned, MessageChosen, Mistyped, Said
from bot.chat.ports import Dispatch, Place, Posted
from bot.slack import commands, forms, messages
from bot.slack.api import Json
from bot.slack.failures import is_direct
from bot.slack.interaction import Origin, SlackInteraction, SlackServices
from bot.slack.markup import unescape, without_mention
from core.locales import Refusal
from core.records import Scope

log = logging.getLogger(__name__)

PLATFORM = "slack"
_ANY = re.compile(".*")
_MOST_HELD_ACKS = 200
"""More flows than this cannot all store in time, and would make every held ack late."""


class Listeners:
    def __init__(self, services: SlackServices, catalogue: Catalogue, dispatch: Dispatch) -> None:
        self._services = services
        self._catalogue = catalogue
        self._dispatch = dispatch
        self._turnstile = asyncio.Lock()
        self.in_hand: set[asyncio.Task[None]] = set()
        self._held: dict[asyncio.Task[None], SlackInteraction] = {}

    def register(self, app: AsyncApp) -> None:
        app.command(_ANY)(self._command)
        app.action(_ANY)(self._click)
        app.view(_ANY)(self._submit)
        app.message_shortcut(_ANY)(self._message_action)
        app.event("app_mention")(self._message)
        app.event("message")(self._message)
        app.event("app_home_opened")(self._home)

    async def _command(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        self._services.people.met(body["user_id"], body.get("user_name", ""))
        origin = Origin(
            place=_place(context, body["channel_id"]), response_url=body["response_url"]
        )
        interaction = self._interaction(body, origin, body["user_id"], body["trigger_id"])
        text = unescape(body.get("text", ""))
        await self._run(interaction, partial(self._run_command, interaction, body["command"], text))
        await ack()

    async def _run_command(self, interaction: SlackInteraction, slash: str, text: str) -> None:
        # In a burst, one flow starts per pass of the event loop, so that Slack is still heard.
        async with self._turnstile:
            await asyncio.sleep(0)
        try:
            invoked = commands.parse(self._catalogue, slash, text)
        except Refusal as refusal:
            await self._dispatch(interaction, Mistyped(text, refusal.reason))
        else:
            await self._dispatch(interaction, invoked)

    async def _click(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        control = body["actions"][0]
        action = Action.decode((control.get("selected_option") or control)["value"])
        origin = _origin_of_click(body, context)
        interaction = self._interaction(body, origin, body["user"]["id"], body["trigger_id"])
        await self._run(interaction, partial(self._dispatch, interaction, Clicked(action)))
        await ack()

    async def _submit(self, ack: AsyncAck, body: Json) -> None:
        view = body["view"]
        origin = Origin.model_validate_json(view["private_metadata"])
        # Not the view's id: a refused form stays open under it, and may be submitted again.
        idempotency_key = body["trigger_id"]
        interaction = self._interaction(body, origin, body["user"]["id"], idempotency_key)
        interaction.fields = forms.inputs_of(view).keys()
        event = forms.submitted(view, partial(messages.upload, self._services.api))
        await ack(await self._run(interaction, partial(self._dispatch, interaction, event)) or "")

    async def _message_action(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        message = body["message"]
        origin = _thread_of(message, context, body["channel"]["id"], body["response_url"])
        interaction = self._interaction(body, origin, body["user"]["id"], body["trigger_id"])

        async def run() -> None:
            chosen = MessageChosen(body["callback_id"], await self._read(message))
            await self._dispatch(interaction, chosen)

        await self._run(interaction, run)
        await ack()

    async def _message(self, body: Json, event: Json, context: AsyncBoltContext) -> None:
        if not _speaks_to_us(event):
            return
        origin = _thread_of(event, context, event["channel"])
        interaction = self._interaction(body, origin, event["user"], body["event_id"])
        text = without_mention(event.get("text", ""), context.bot_user_id or "")
        blocks = [b for b in event.get("blocks", ()) if b.get("type") != "rich_text"]
        message = event | {"text": text, "blocks": blocks}

        async def run() -> None:
            await self._dispatch(interaction, Mentioned(await self._read(message)))

        await self._run(interaction, run)

    async def _home(self, body: Json, event: Json, context: AsyncBoltContext) -> None:
        if event.get("tab") == "home":
            origin = Origin(place=_place(context, event["channel"]), surface="home")
            interaction = self._interaction(body, origin, event["user"], body["event_id"])
            await self._run(interaction, partial(self._dispatch, interaction, HomeOpened()))

    async def _read(self, message: Json) -> Said:
        return (await messages.read(self._services.api, self._services.people, [message]))[0]

    def _interaction(
        self, body: Json, origin: Origin, actor: str, idempotency_key: str
    ) -> SlackInteraction:
        trigger = body.get("trigger_id", "")
        return SlackInteraction(self._services, origin, actor, idempotency_key, trigger)

    async def _run(
        self, interaction: SlackInteraction, flow: Callable[[], Awaitable[Any]]
    ) -> Json | None:
        """Start the flow, and return the ack's body when it is due. Bolt acks events itself."""

        async def run() -> None:
            try:
                await flow()
            except Exception:
                log.exception("Could not answer Slack delivery %s", interaction.idempotency_key)
            finally:
                interaction.release()

        task = asyncio.create_task(run())
        self.in_hand.add(task)
        task.add_done_callback(self.in_hand.discard)
        self._held[task] = interaction
        if len(self.in_hand) > _MOST_HELD_ACKS:
            while self._held:
                self._held.popitem()[1].release()
        try:
            return await interaction.acknowledgement()
        finally:
            self._held.pop(task, None)


def _speaks_to_us(event: Json) -> bool:
    """A person's new mention in a channel, or their new message in the bot's DM."""
    if messages.is_by_bot(event) or not messages.is_written(event) or "edited" in event:
        return False
    expected = "message" if is_direct(event["channel"]) else "app_mention"
    return bool(event["type"] == expected)


def _place(context: AsyncBoltContext, channel: str, thread: str | None = None) -> Place:
    """The workspace is the installation's, also when the actor comes by Slack Connect."""
    workspace = (context.authorize_result and context.authorize_result.team_id) or ""
    scope = Scope(platform=PLATFORM, workspace=workspace, channel=channel)
    return Place(scope=scope, thread=thread)


def _thread_of(
    message: Json, context: AsyncBoltContext, channel: str, response_url: str = ""
) -> Origin:
    return Origin(
        place=_place(context, channel, message.get("thread_ts", message["ts"])),
        thread_is_new="thread_ts" not in message,
        response_url=response_url,
    )


def _origin_of_click(body: Json, context: AsyncBoltContext) -> Origin:
    container = body["container"]
    if container["type"] == "view":
        return Origin.model_validate_json(body["view"]["private_metadata"])
    ts = container["message_ts"]
    thread = container.get("thread_ts") or body.get("message", {}).get("thread_ts")
    place = _place(context, container["channel_id"], None if thread == ts else thread)
    return Origin(
        place=place,
        response_url=body["response_url"],
        clicked=None if container.get("is_ephemeral") else Posted(place=place, id=ts),
        surface="message",
    )
