"""The one way in: every event is routed here, and every error ends here."""

import hashlib
import logging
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
from bot.chat.hand_back import hand_back, typed_in
from bot.chat.ports import Place, Reply
from bot.flows import help, mentions
from bot.flows.catalogue import ROUTES
from bot.flows.personas.reading import offer_workplace_set
from bot.flows.request import Request
from bot.flows.routes import run_action
from core.locales import Phrase, Refusal, phrase
from core.service.caller import Caller
from core.service.errors import STORAGE_ERRORS, Duplicate
from core.text.long import in_thread_if_long

log = logging.getLogger(__name__)


async def dispatch(request: Request, event: Event) -> None:
    caller = request.caller
    event = await _masked(caller, event)
    if isinstance(event, Submitted) and event.form_id:
        # A double click is two deliveries, and one request.
        files = [(each.name, each.size) for each in event.uploads]
        sent = (caller.scope, caller.person, event.form_id, dict(event.values), files)
        caller.idempotency_key = hashlib.sha256(ascii(sent).encode()).hexdigest()
    if problem := await _attempt(request, event):
        with _logging_failure():
            await hand_back(request.interaction, request.words.notice(problem), typed_in(event))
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


async def _masked(caller: Caller, event: Event) -> Event:
    """So that no flow can stash or echo a secret. The service does not search these texts again."""

    async def mask(text: str, author: str | None = None) -> str:
        return await in_thread_if_long(partial(caller.mask, text, author), text)

    match event:
        case Invoked(options=options):
            return replace(event, options={name: await mask(x) for name, x in options.items()})
        case Submitted(values=values):
            return replace(event, values={name: await mask(x) for name, x in values.items()})
        case MessageChosen(message=said) | Mentioned(message=said):
            return replace(event, message=replace(said, text=await mask(said.text, said.person)))
        case Mistyped(text):
            return replace(event, text=await mask(text))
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
            flows = ROUTES.direct_clicks if _is_direct(event) else ROUTES.clicks
            await run_action(flows, action, request)
        case Submitted(action):
            await run_action(ROUTES.submits, action, request, event)
        case MessageChosen(name, message):
            chosen = next(action for action in ROUTES.message_actions if action.name == name)
            await ROUTES.message_actions[chosen](request, message)
        case Mentioned(message):
            await mentions.answer(request, message)
        case HomeOpened():
            await help.show_home(request)
