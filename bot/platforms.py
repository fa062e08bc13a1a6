"""Building the adapters of the platforms that have tokens. Only their libraries are imported."""

from dataclasses import dataclass
from typing import Self

from starlette.applications import Starlette

from bot.chat.adapter import Adapter
from bot.chat.commands import Catalogue
from bot.chat.ports import Dispatch
from bot.discord.settings import DiscordSettings
from bot.settings import RemoteSettings, Settings, load, unknown_variables
from bot.slack.settings import SlackSettings
from core.findings import Finding
from core.locales import Language

HOW_TO_CONNECT = (
    "For Slack, set SLACK_BOT_TOKEN with SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET "
    "(HTTP). For Discord, set DISCORD_TOKEN. `magi manifest slack` and `magi manifest discord` "
    "help to create the apps."
)


def check_setting_names() -> Finding:
    """A misspelt limit or allow-list is silently off."""
    if unknown := unknown_variables(Settings, RemoteSettings, SlackSettings, DiscordSettings):
        return Finding("Settings", f"Not known: {', '.join(unknown)}.", "Correct or remove them.")
    return Finding("Settings", "All are valid.")


@dataclass(frozen=True)
class Platforms:
    slack: SlackSettings
    discord: DiscordSettings

    @classmethod
    def from_environment(cls) -> Self:
        return cls(load(SlackSettings), load(DiscordSettings))

    @property
    def configured(self) -> bool:
        return self.slack.configured or self.discord.configured

    def require_tokens(self) -> None:
        """Say what is missing at once, and not after a model has been downloaded."""
        if self.slack.configured:
            from bot.slack.checks import check_settings

            check_settings(self.slack)

    def adapters(
        self, catalogue: Catalogue, dispatch: Dispatch, site: Starlette, language: Language
    ) -> list[Adapter]:
        adapters: list[Adapter] = []
        if self.slack.configured:
            from bot.slack.adapter import SlackAdapter

            adapters.append(SlackAdapter(self.slack, catalogue, dispatch, site, language))
        if self.discord.configured:
            from bot.discord.adapter import DiscordAdapter

            adapters.append(DiscordAdapter(self.discord, catalogue, dispatch, language))
        return adapters
