"""Checking a Slack installation, for `magi serve` and `magi doctor`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import SecretStr

from bot.chat.adapter import Misconfigured, NoAnswer
from bot.chat.cards import Card
from bot.chat.forms import Form
from bot.chat.text import plain
from bot.slack import cards, forms
from bot.slack.api import Api, Identity, Json, OutcomeUnknown, RateLimited, Request, SlackError
from bot.slack.manifest import HISTORY_SCOPES, SCOPES
from bot.slack.settings import SlackSettings
from core.findings import Finding

TOKENS = "Slack tokens"
_BOT_TOKEN = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page."
_APP_TOKEN = (
    "Under Basic Information, generate an app-level token (xapp-…) with the scope "
    "connections:write."
)


def _wrong(detail: str, fix: str) -> Misconfigured:
    return Misconfigured(Finding(TOKENS, detail, fix))


def check_settings(settings: SlackSettings) -> None:
    _require(settings.bot_token, "SLACK_BOT_TOKEN", "xoxb-", _BOT_TOKEN)
    if not (settings.app_token or settings.signing_secret):
        raise _wrong(
            "Neither SLACK_APP_TOKEN (Socket Mode) nor SLACK_SIGNING_SECRET (HTTP) is set.",
            _APP_TOKEN,
        )


async def check_tokens(api: Api, settings: SlackSettings) -> tuple[Identity, str | None]:
    """Return who we are, and an address for Socket Mode if that is the transport."""
    check_settings(settings)
    with _asking_about("SLACK_BOT_TOKEN", _BOT_TOKEN):
        identity = await api.identity(afresh=True)
    if not settings.app_token:
        return identity, None
    token = _require(settings.app_token, "SLACK_APP_TOKEN", "xapp-", _APP_TOKEN)
    with _asking_about("SLACK_APP_TOKEN", _APP_TOKEN):
        return identity, await api.socket_url(token)


def _require(token: SecretStr | None, name: str, prefix: str, fix: str) -> str:
    if not token:
        raise _wrong(f"{name} is not set.", fix)
    value = token.get_secret_value().strip()
    if value.startswith("xoxe"):
        raise _wrong(
            f"{name} is a rotating token (xoxe…), which would stop working within 12 hours.",
            "Slack cannot turn rotation off, so create a new app from `magi manifest slack`.",
        )
    if not value.startswith(prefix):
        raise _wrong(f"{name} does not start with {prefix}.", fix)
    return value


@contextmanager
def _asking_about(name: str, fix: str) -> Iterator[None]:
    try:
        yield
    except (OutcomeUnknown, RateLimited) as error:
        advice = "Check the network, any proxy, and MAGI_SLACK_API_URL."
        raise NoAnswer(Finding(TOKENS, f"Slack did not answer ({error.code}).", advice)) from None
    except SlackError as error:
        raise _wrong(f"Slack refused {name} ({error.code}).", fix) from None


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
    drawn = [
        (plain(card.headline), _validation("message", cards.message(card, {}))) for card in samples
    ]
    return await _validate(api, "cards", drawn)


async def check_forms(api: Api, samples: Sequence[Form]) -> Finding:
    drawn = [(form.title, _validation("view", forms.modal(form))) for form in samples]
    return await _validate(api, "forms", drawn)


async def _validate(api: Api, kind: str, samples: Sequence[tuple[str, Request]]) -> Finding:
    subject = f"Slack {kind}"
    for name, request in samples:
        try:
            await api.call_repeatable(request)
        except (OutcomeUnknown, RateLimited) as error:
            detail = f"blocks.validate did not answer ({error.code})."
            return Finding(subject, detail, "Try again in a minute.")
        except SlackError as error:
            detail = " ".join([f"blocks.validate refused “{name}” ({error.code}).", *error.details])
            return Finding(subject, detail, "Upgrade MAGI, or report this as a bug.")
    return Finding(subject, f"Sample {kind} accepted by blocks.validate: {len(samples)}.")


def _validation(argument: str, payload: Json) -> Request:
    """The library's own method would put the whole payload in the URL."""
    return lambda slack: slack.api_call("blocks.validate", data={argument: json.dumps(payload)})
