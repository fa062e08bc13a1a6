"""The files that are made from the code. `python -m tests.generated` writes them afresh."""

import json
from pathlib import Path

from pydantic_core import PydanticUndefined

from bot.discord.manifest import command_list
from bot.discord.settings import DiscordSettings
from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings, RemoteSettings, ServerSettings, variable_name
from bot.slack.manifest import manifest
from bot.slack.settings import SlackSettings
from core.abilities.settings import AbilitySettings
from core.council.settings import CouncilSettings
from core.ledger.settings import LedgerSettings
from core.llm.settings import ModelSettings
from core.locales import Language
from core.service.settings import AccessSettings, SpendingSettings

ROOT = Path(__file__).parents[1]

GROUPS = {
    "Models": ModelSettings,
    "The council": CouncilSettings,
    "Abilities": AbilitySettings,
    "Slack": SlackSettings,
    "Discord": DiscordSettings,
    "Chat": ChatSettings,
    "Access": AccessSettings,
    "Spending": SpendingSettings,
    "The ledger": LedgerSettings,
    "The server": ServerSettings,
    "Calling a server": RemoteSettings,
}

_INTRODUCTION = """\
# Settings

MAGI reads each setting from the environment, then from a `.env` file in the folder where it runs. \
An empty value counts as unset, and a list is separated by commas. `magi serve` reads them when it \
starts, and `magi doctor` checks them.

This page and the files in `manifest/` are made from the code. To bring them up to date, run \
`uv run python -m tests.generated`.
"""


def generated():
    """The text of each file, by its path in the repository."""
    commands = catalogue(ChatSettings.model_construct())
    return {
        "manifest/slack-socket.json": _json(manifest(commands, Language.EN, None)),
        "manifest/slack-http.json": _json(
            manifest(commands, Language.EN, "https://magi.example.com")
        ),
        "manifest/discord-commands.json": _json(command_list(commands, Language.EN)),
        "docs/settings.md": _INTRODUCTION + "".join(map(_section, GROUPS, GROUPS.values())),
    }


def _json(value):
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _section(title, group):
    rows = (
        f"| `{variable_name(group, name)}` | {_default(field.default)} | {_meaning(field)} |\n"
        for name, field in group.model_fields.items()
    )
    return f"\n## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|\n{''.join(rows)}"


def _default(value):
    """A default that depends on the machine is left to the field's docstring."""
    if value in (None, (), PydanticUndefined):
        return ""
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _meaning(field):
    return " ".join(field.description.split()).replace("|", r"\|")


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_text(text, "utf-8", newline="\n")
