"""The files that are made from the code. `python -m tests.generated` writes them afresh."""

import json
from pathlib import Path

from bot.discord.manifest import command_list
from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings
from bot.slack.manifest import manifest
from core.locales import Language
from tests import reference

ROOT = Path(__file__).parents[1]


def generated():
    """The text of each file, by its path in the repository."""
    commands = catalogue(ChatSettings.model_construct())
    return {
        "manifest/slack-socket.json": _json(manifest(commands, Language.EN, None)),
        "manifest/slack-http.json": _json(
            manifest(commands, Language.EN, "https://magi.example.com")
        ),
        "manifest/discord-commands.json": _json(command_list(commands, Language.EN)),
        "docs/reference/settings.md": reference.settings_page(),
        "docs/reference/terminal-commands.md": reference.terminal_page(),
        "docs/reference/chat-commands.md": reference.chat_page(commands),
        "docs/reference/http-routes.md": reference.routes_page(),
        "docs/reference/mcp-tools.md": reference.tools_page(),
    }


def _json(value):
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_text(text, "utf-8", newline="\n")
