"""The Slack app manifest, generated from the catalogue."""

import json
from typing import Any
from urllib.parse import quote

from bot.chat.commands import Catalogue, Command
from bot.slack.commands import positional_of
from core.locales import Language, say

EVENTS_PATH = "/slack/events"

HISTORY_SCOPES = ("channels:history", "groups:history", "mpim:history")
"""The bot works without these, but then it cannot read threads."""

SCOPES = (
    "app_mentions:read",
    "channels:join",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "im:history",
    "im:write",
    "users:read",
    *HISTORY_SCOPES,
)


def manifest(catalogue: Catalogue, language: Language, url: str | None) -> dict[str, Any]:
    """For Socket Mode, or for HTTP if given the public address at which the bot is reached."""
    endpoint = url and url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": endpoint} if endpoint else {}
    return {
        "display_information": {
            "name": "MAGI",
            "description": say(language, "slack.app_description"),
            "background_color": "#1A1D21",
        },
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "MAGI", "always_online": True},
            "shortcuts": [
                {
                    "name": say(language, action.label),
                    "type": "message",
                    "callback_id": action.name,
                    "description": say(language, action.description),
                }
                for action in catalogue.message_actions
            ],
            "slash_commands": [
                {
                    "command": f"/{catalogue.root_names[command.root]}",
                    "description": say(language, command.description),
                    "usage_hint": _usage(command, catalogue),
                    "should_escape": False,
                    **({"url": endpoint} if endpoint else {}),
                }
                for command in catalogue.commands
                if not command.name
            ],
        },
        "oauth_config": {"scopes": {"bot": sorted(SCOPES)}},
        "settings": {
            "event_subscriptions": {
                "bot_events": ["app_home_opened", "app_mention", "message.im"],
                **request_url,
            },
            "interactivity": {"is_enabled": True, **request_url},
            "org_deploy_enabled": False,
            "socket_mode_enabled": not endpoint,
            "token_rotation_enabled": False,
        },
    }


def create_app_link(manifest: dict[str, Any], api_url: str) -> str:
    """A link that opens Slack's "Create an app" with the manifest filled in."""
    compact = json.dumps(manifest, ensure_ascii=False, separators=(",", ":"))
    site = "slack-gov.com" if "slack-gov.com" in api_url else "slack.com"
    return f"https://api.{site}/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def _usage(bare: Command, catalogue: Catalogue) -> str:
    words = [f"[{positional.name}]"] if (positional := positional_of(bare)) else []
    for command in catalogue.commands:
        if command.root == bare.root and command.name:
            choice = positional_of(command) if command.typed_as_choice else None
            words += choice.choices if choice else [command.name]
    return " | ".join(words)
