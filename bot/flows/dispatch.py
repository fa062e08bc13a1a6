"""The one way in: every event is screened, masked and routed here, and every error ends here."""

import logging
from dataclasses import replace

from bot.chat.events import (
    Clicked,
    Event,
    HomeOpened,
    Invoked,
    Mentioned,
    MessageChosen,
    Submitted,
)
from bot.chat.ports import Interaction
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
    problem = await _attempt(turn, event)
    warning = phrase("bot.rotate_key") if turn.saw_secret else None
    for message in filter(None, (problem, warning)):
        try:
            await turn.tell(message)
        except Exception:
            log.exception("Could not tell someone %s", message.code)


async def _attempt(turn: Turn, event: Event) -> Phrase | None:
    try:
        _check_allowed(turn, event)
        await _route(turn, _masked(turn, event))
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
            return replace(event, message=replace(message, text=turn.mask(message.text)))
        case _:
            return event


async def _route(turn: Turn, event: Event) -> None:
    match event:
        case Invoked(command):
            await ROUTES.commands[command](turn, event)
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
