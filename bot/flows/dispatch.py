"""The one way in: every event is screened, masked and routed here, and every error ends here."""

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
from bot.chat.ports import Interaction, Place, Reply
from bot.flows import home, mentions
from bot.flows.catalogue import ROUTES
from bot.flows.routes import run_action
from bot.flows.services import Services
from bot.flows.turn import Turn
from core.ledger.database import STORAGE_ERRORS, Duplicate
from core.locales import Language, Phrase, Refusal, phrase

log = logging.getLogger(__name__)


async def dispatch(app: Services, interaction: Interaction, event: Event) -> None:
    turn = Turn(app, interaction, app.settings.language or interaction.language or Language.EN)
    event = _masked(turn, event)
    if problem := await _attempt(turn, event):
        await _tell(turn, turn.actor, replace(turn.words.notice(problem), body=_typed(event)))
    for person in turn.pasted_secrets:
        await _tell(turn, person, turn.words.notice(phrase("bot.rotate_key")))


async def _tell(turn: Turn, person: str, card: Card) -> None:
    try:
        if person == turn.actor:
            await turn.interaction.tell(card)
        else:
            reply = Reply(person=person, place=Place(scope=turn.scope))
            await turn.app.chats[turn.scope.platform].tell(reply, card)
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


async def _attempt(turn: Turn, event: Event) -> Phrase | None:
    try:
        _check_allowed(turn, event)
        await _route(turn, event)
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


def _check_allowed(turn: Turn, event: Event) -> None:
    workspaces, channels = turn.app.settings.allowed_workspaces, turn.app.settings.allowed_channels
    if workspaces and turn.scope.workspace not in workspaces:
        raise Refusal(phrase("bot.not_allowed_here"))
    if channels and turn.scope.channel not in channels and not isinstance(event, HomeOpened):
        raise Refusal(phrase("bot.not_allowed_here"))


def _masked(turn: Turn, event: Event) -> Event:
    match event:
        case Invoked(options=options):
            return replace(event, options={k: turn.mask(text) for k, text in options.items()})
        case Submitted(values=values):
            return replace(event, values={k: turn.mask(text) for k, text in values.items()})
        case MessageChosen(message=message) | Mentioned(message=message):
            return replace(event, message=replace(message, text=turn.mask(message.text, message)))
        case Mistyped(text):
            return replace(event, text=turn.mask(text))
        case _:
            return event


async def _route(turn: Turn, event: Event) -> None:
    match event:
        case Invoked(command):
            await ROUTES.commands[command](turn, event)
        case Mistyped(text, reason):
            turn.answer_in_language_of(text)
            raise Refusal(reason)
        case Clicked(action):
            await run_action(ROUTES.clicks, action, turn)
        case Submitted(action):
            await run_action(ROUTES.submits, action, turn, event)
        case MessageChosen(name, message):
            flows = {action.name: flow for action, flow in ROUTES.message_actions.items()}
            await flows[name](turn, message)
        case Mentioned(message):
            await mentions.answer(turn, message)
        case HomeOpened():
            await home.show(turn)
