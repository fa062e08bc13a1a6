"""The one way in: every event is routed here, and every error ends here."""

import hashlib
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from bot.chat.events import (
    Clicked,
    Event,
    HomeOpened,
    Invoked,
    Mentioned,
    MessageChosen,
    Mistyped,
    Submitted,
)
from bot.chat.hand_back import hand_back
from bot.chat.ports import Place, Reply
from bot.flows import help, mentions
from bot.flows.catalogue import ROUTES
from bot.flows.personas.reading import offer_workplace_set
from bot.flows.request import Request
from bot.flows.routes import run_action
from core.locales import Phrase, Refusal, phrase
from core.service.errors import STORAGE_ERRORS, Duplicate
from core.text.long import in_thread_if_long

log = logging.getLogger(__name__)

_PICKED = re.compile(r"[a-z_]{0,12}")
"""The value of a drop-down, or of an empty field."""


async def dispatch(request: Request, event: Event) -> None:
    event = await in_thread_if_long(partial(_masked, request, event), repr(event))
    caller = request.caller
    if isinstance(event, Submitted) and event.form_id:
        # A double click is two deliveries, and one request.
        sent = (
            caller.scope,
            caller.person,
            event.form_id,
            dict(event.values),
            [(f.name, f.size) for f in event.uploads],
        )
        caller.idempotency_key = hashlib.sha256(ascii(sent).encode()).hexdigest()
    if problem := await _attempt(request, event):
        with _logging_failure():
            await hand_back(request.interaction, request.words.notice(problem), _typed(event))
    elif not isinstance(event, HomeOpened) and not _is_direct(event):
        with _logging_failure():
            await offer_workplace_set(request)
    for person in caller.leaked_by:
        notice = request.words.notice(phrase("bot.rotate_key"))
        with _logging_failure():
            if person == caller.person:
                await request.interaction.tell(notice)
            else:
                await request.chat.tell(
                    Reply(person=person, place=Place(scope=caller.scope)), notice
                )


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("A notice could not be delivered")


def _typed(event: Event) -> list[str]:
    match event:
        case Mistyped(text):
            return [text]
        case Invoked(command, options):
            prose = (each.name for each in command.options if each.kind == "text")
            return [options[name] for name in prose if options.get(name)]
        case Submitted(values=values):
            return [text for text in values.values() if not _PICKED.fullmatch(text)]
        case _:
            return []


async def _attempt(request: Request, event: Event) -> Phrase | None:
    try:
        if not _is_direct(event):
            request.magi.access.require_served(
                request.caller, any_channel=isinstance(event, HomeOpened)
            )
        await _route(request, event)
        if request.caller.announced:  # only now, so that whatever is announced is stored
            await request.interaction.announce()
    except Duplicate:
        log.info("Ignored a repeated delivery")
    except Refusal as refusal:
        return refusal.reason
    except Exception as error:
        log.exception("A flow failed")
        return phrase(
            "bot.storage_failed" if isinstance(error, STORAGE_ERRORS) else "bot.unexpected"
        )
    return None


def _is_direct(event: Event) -> bool:
    return isinstance(event, Clicked) and event.action.name in ROUTES.direct_clicks


def _masked(request: Request, event: Event) -> Event:
    """The service masks what it takes. This is for what a flow stashes or hands back."""
    mask = request.caller.mask
    match event:
        case Invoked(options=options):
            return replace(event, options={name: mask(text) for name, text in options.items()})
        case Submitted(values=values):
            return replace(event, values={name: mask(text) for name, text in values.items()})
        case MessageChosen(message=message) | Mentioned(message=message):
            return replace(
                event, message=replace(message, text=request.mask(message.text, message))
            )
        case Mistyped(text):
            return replace(event, text=mask(text))
        case _:
            return event


async def _route(request: Request, event: Event) -> None:
    match event:
        case Invoked(command):
            await ROUTES.commands[command](request, event)
        case Mistyped(text, reason):
            request.caller.answer_in_language_of(text)
            raise Refusal(reason)
        case Clicked(action):
            await run_action(ROUTES.clicks | ROUTES.direct_clicks, action, request)
        case Submitted(action):
            await run_action(ROUTES.submits, action, request, event)
        case MessageChosen(name, message):
            flows = {action.name: flow for action, flow in ROUTES.message_actions.items()}
            await flows[name](request, message)
        case Mentioned(message):
            await mentions.answer(request, message)
        case HomeOpened():
            await help.show_home(request)
