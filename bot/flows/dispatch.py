"""The one way in: every event is routed here, and every error ends here."""

import hashlib
import logging
from dataclasses import replace

from bot.chat.cards import Card, Part, Preformatted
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
from bot.chat.ports import Place, Reply
from bot.flows import help, mentions
from bot.flows.catalogue import ROUTES
from bot.flows.request import Request
from bot.flows.routes import run_action
from core.locales import Phrase, Refusal, phrase
from core.service.errors import STORAGE_ERRORS, Duplicate

log = logging.getLogger(__name__)


async def dispatch(request: Request, event: Event) -> None:
    event = _masked(request, event)
    caller = request.caller
    if isinstance(event, Submitted) and event.form_id:
        # A double click is two deliveries, and one request.
        sent = (caller.scope, caller.person, event.form_id, dict(event.values))
        caller.idempotency_key = hashlib.sha256(ascii(sent).encode()).hexdigest()
    if problem := await _attempt(request, event):
        await _tell(
            request, caller.person, replace(request.words.notice(problem), body=_typed(event))
        )
    for person in caller.leaked_by:
        await _tell(request, person, request.words.notice(phrase("bot.rotate_key")))


async def _tell(request: Request, person: str, card: Card) -> None:
    try:
        if person == request.caller.person:
            await request.interaction.tell(card)
        else:
            reply = Reply(person=person, place=Place(scope=request.caller.scope))
            await request.chat.tell(reply, card)
    except Exception:
        log.exception("A notice could not be delivered")


def _typed(event: Event) -> tuple[Part, ...]:
    """The message box is empty by now, so a refused command's text is handed back."""
    match event:
        case Mistyped(text):
            return (Preformatted(text),)
        case Invoked(command, options):
            prose = (each.name for each in command.options if each.kind == "text")
            return tuple(Preformatted(options[name]) for name in prose if options.get(name))
        case _:
            return ()


async def _attempt(request: Request, event: Event) -> Phrase | None:
    try:
        request.magi.access.require_served(
            request.caller, any_channel=isinstance(event, HomeOpened)
        )
        await _route(request, event)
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
            await run_action(ROUTES.clicks, action, request)
        case Submitted(action):
            await run_action(ROUTES.submits, action, request, event)
        case MessageChosen(name, message):
            flows = {action.name: flow for action, flow in ROUTES.message_actions.items()}
            await flows[name](request, message)
        case Mentioned(message):
            await mentions.answer(request, message)
        case HomeOpened():
            await help.show_home(request)
