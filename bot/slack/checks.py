"""Checking a Slack installation, for `magi serve` and `magi doctor`."""

import json
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from pydantic import SecretStr

from bot.chat.cards import Card
from bot.chat.text import plain
from bot.slack import cards
from bot.slack.api import Api, Identity, OutcomeUnknown, RateLimited, Request, SlackError
from bot.slack.manifest import HISTORY_SCOPES, SCOPES
from bot.slack.settings import SlackSettings
from core.findings import Finding, SetupError

Answer = TypeVar("Answer")

_BOT_TOKEN = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page."
_APP_TOKEN = (
    "Under Basic Information, generate an app-level token (xapp-…) with the scope "
    "connections:write."
)


class Misconfigured(SetupError):
    def __init__(self, detail: str, fix: str) -> None:
        super().__init__(f"{detail} {fix}")
        self.finding = Finding("Slack tokens", detail, fix)


def check_settings(settings: SlackSettings) -> None:
    _require(settings.bot_token, "SLACK_BOT_TOKEN", ("xoxb-", "xoxe.xoxb-"), _BOT_TOKEN)
    if not (settings.app_token or settings.signing_secret):
        raise Misconfigured(
            "Neither SLACK_APP_TOKEN (Socket Mode) nor SLACK_SIGNING_SECRET (HTTP) is set.",
            _APP_TOKEN,
        )


async def check_tokens(api: Api, settings: SlackSettings) -> tuple[Identity, str | None]:
    """Bolt would retry a wrong app token for ever, and meet a wrong bot token only in use."""
    check_settings(settings)
    identity = await _ask(api.identity(afresh=True), "SLACK_BOT_TOKEN", _BOT_TOKEN)
    socket_url = None
    if settings.app_token:
        token = _require(settings.app_token, "SLACK_APP_TOKEN", ("xapp-",), _APP_TOKEN)
        opened = await _ask(
            api.call_repeatable(lambda slack: slack.apps_connections_open(app_token=token)),
            "SLACK_APP_TOKEN",
            _APP_TOKEN,
        )
        socket_url = opened["url"]
    return identity, socket_url


def _require(token: SecretStr | None, name: str, prefixes: tuple[str, ...], fix: str) -> str:
    if not token:
        raise Misconfigured(f"{name} is not set.", fix)
    value = token.get_secret_value().strip()
    if not value.startswith(prefixes):
        raise Misconfigured(f"{name} does not start with {prefixes[0]}.", fix)
    return value


async def _ask(call: Awaitable[Answer], name: str, fix: str) -> Answer:
    try:
        return await call
    except OutcomeUnknown as error:
        raise Misconfigured(
            f"Slack did not answer ({error.code}).",
            "Check the network, any proxy, and MAGI_SLACK_API_URL.",
        ) from None
    except SlackError as error:
        raise Misconfigured(f"Slack refused {name} ({error.code}).", fix) from None


def check_scopes(granted: frozenset[str] | None) -> Finding:
    if granted is None:
        return Finding("Slack scopes", "Slack did not say which are granted.")
    missing = [scope for scope in SCOPES if scope not in granted]
    if not missing:
        return Finding("Slack scopes", f"All {len(SCOPES)} are granted.")
    detail = f"Not granted: {', '.join(missing)}."
    if set(missing) <= set(HISTORY_SCOPES):
        return Finding("Slack scopes", f"{detail} Threads there are not read as context.")
    return Finding("Slack scopes", detail, "Add them under OAuth & Permissions, then reinstall.")


async def check_cards(api: Api, samples: Sequence[Card]) -> Finding:
    for card in samples:
        try:
            await api.call_repeatable(_validation(card))
        except (OutcomeUnknown, RateLimited) as error:
            detail = f"blocks.validate did not answer ({error.code})."
            return Finding("Slack cards", detail, "Try again in a minute.")
        except SlackError as error:
            detail = f"blocks.validate refused “{plain(card.headline)}” ({error.code})."
            return Finding("Slack cards", detail, "Upgrade MAGI, or report this as a bug.")
    return Finding("Slack cards", f"Sample cards accepted by blocks.validate: {len(samples)}.")


def _validation(card: Card) -> Request:
    """The library's own method would put the whole card in the URL."""
    message = json.dumps(cards.message(card, {}))
    return lambda slack: slack.api_call("blocks.validate", data={"message": message})
