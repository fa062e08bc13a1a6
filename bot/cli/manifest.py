"""`magi manifest`."""

import json
import re
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.screen import warn
from core.locales import Language

if TYPE_CHECKING:
    from bot.chat.commands import Catalogue

app = typer.Typer(no_args_is_help=True, help="Print what sets up the Slack or Discord app.")

_PUBLIC_ADDRESS = re.compile(r"https://[^\s/?#]+(/[^\s?#]*)?")


def _checked(url: str | None) -> str | None:
    if url is not None and not _PUBLIC_ADDRESS.fullmatch(url):
        raise typer.BadParameter("Slack needs an address such as https://magi.example.com")
    return url


@app.command()
def slack(
    url: Annotated[
        str | None,
        typer.Option(
            help="The bot's public address, for HTTP in place of Socket Mode.", callback=_checked
        ),
    ] = None,
) -> None:
    """Print the app manifest, and a link that creates the app from it."""
    from bot.settings import load
    from bot.slack.manifest import create_app_link, manifest
    from bot.slack.settings import SlackSettings

    described = manifest(*_commands(), url)
    _print(described)
    link = create_app_link(described, load(SlackSettings).slack_api_url)
    warn(f"\nTo create the app, open:\n{link}")


@app.command()
def discord() -> None:
    """Print the commands that `magi serve` registers, and the bot's invite link."""
    from bot.discord.manifest import application_id_of, command_list, invite_link
    from bot.discord.settings import DiscordSettings
    from bot.settings import load

    token = load(DiscordSettings).token
    application = application_id_of(token.get_secret_value()) if token else None
    _print(command_list(*_commands()))
    warn(f"\nTo add the bot to a server, open:\n{invite_link(application or 'APPLICATION_ID')}")
    if application is None:
        warn("Put the application's id in place of APPLICATION_ID, or set DISCORD_TOKEN first.")


def _commands() -> tuple["Catalogue", Language]:
    from bot.flows.catalogue import catalogue
    from bot.settings import ChatSettings, load

    settings = load(ChatSettings)
    return catalogue(settings), settings.default_language


def _print(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2), flush=True)
