"""What is registered with Discord: the commands, and the permissions that the invitation asks."""

import re
from base64 import urlsafe_b64decode
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from bot.chat.commands import Catalogue, Command, MessageAction, Option
from bot.discord import limits
from core.locales import Language, say

PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Embed Links": 1 << 14,
    "Attach Files": 1 << 15,
    "Read Message History": 1 << 16,
    "Connect": 1 << 20,
    "Create Public Threads": 1 << 35,
    "Send Messages in Threads": 1 << 38,
}

LOCALES = {
    "en-US": Language.EN,
    "en-GB": Language.EN,
    "zh-CN": Language.ZH,
    "zh-TW": Language.ZH,
    "ja": Language.JA,
}

_SLASH_COMMAND, _MESSAGE_COMMAND = 1, 3
_SERVER_INSTALL = 0
_IN_SERVERS, _IN_BOT_DMS = 0, 1
_OPTION_TYPES = {"text": 3, "choice": 3, "number": 4, "switch": 5, "person": 6, "file": 11}


def command_list(catalogue: Catalogue, language: Language) -> list[dict[str, Any]]:
    """Exactly what is sent to Discord. `language` serves clients in a language that we lack."""
    commands = [
        *(_slash(name, command, language) for name, command in slash_commands(catalogue).items()),
        *(_context_menu(action, language) for action in catalogue.message_actions),
    ]
    where = {"contexts": [_IN_SERVERS, _IN_BOT_DMS], "integration_types": [_SERVER_INSTALL]}
    return [command | where for command in commands]


def slash_commands(catalogue: Catalogue) -> dict[str, Command]:
    """By their names on Discord, where a command with subcommands could not be run bare."""
    return {
        "-".join(filter(None, (catalogue.root_names[command.root], command.name))).lower(): command
        for command in catalogue.commands
        if not command.typed_only
    }


def context_menus(catalogue: Catalogue) -> dict[str, MessageAction]:
    """By every label that they may have been registered under."""
    return {
        _worded(action.label, language, limits.COMMAND_NAME): action
        for action in catalogue.message_actions
        for language in Language
    }


def invite_link(application_id: str) -> str:
    query = {
        "client_id": application_id,
        "scope": "bot applications.commands",
        "permissions": sum(PERMISSIONS.values()),
    }
    return f"https://discord.com/oauth2/authorize?{urlencode(query)}"


def application_id_of(token: str) -> str | None:
    """A token starts with the bot's id, which all but the oldest applications share."""
    try:
        decoded = urlsafe_b64decode(token.strip().partition(".")[0] + "==")
    except ValueError:
        return None
    return decoded.decode() if re.fullmatch(rb"\d{17,20}", decoded) else None


def names_of(option: Option) -> list[str]:
    """An option is given once at most, so one that repeats becomes several."""
    return [f"{option.name}{n}" for n in range(1, option.repeats + 1)] or [option.name]


def _slash(name: str, command: Command, language: Language) -> dict[str, Any]:
    options = [
        _option(replace(option, name=each, required=option.required and not index), language)
        for option in command.options
        for index, each in enumerate(names_of(option))
    ]
    return {
        "type": _SLASH_COMMAND,
        "name": name,
        **_localised("description", command.description, language, limits.DESCRIPTION),
        "options": sorted(options, key=lambda option: not option["required"]),
    }


def _option(option: Option, language: Language) -> dict[str, Any]:
    described = {
        "type": _OPTION_TYPES[option.kind],
        "name": option.name,
        **_localised("description", option.description, language, limits.DESCRIPTION),
        "required": option.required,
    }
    if option.choices:
        described["choices"] = [{"name": value, "value": value} for value in option.choices]
    if option.kind == "text" and option.max_length:
        described["max_length"] = min(option.max_length, limits.COMMAND_TEXT)
    return described


def _context_menu(action: MessageAction, language: Language) -> dict[str, Any]:
    name = _localised("name", action.label, language, limits.COMMAND_NAME)
    return {"type": _MESSAGE_COMMAND, **name}


def _localised(key: str, code: str, default: Language, limit: int) -> dict[str, Any]:
    wordings = {locale: _worded(code, language, limit) for locale, language in LOCALES.items()}
    return {key: _worded(code, default, limit), f"{key}_localizations": wordings}


def _worded(code: str, language: Language, limit: int) -> str:
    return limits.label(say(language, code), limit)
