"""`magi token`: the tokens with which programs call the server."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail, require_utf8
from bot.cli.screen import print_json, warn
from bot.cli.service import call
from core.records import TERMINAL, Scope
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

app = typer.Typer(help="Make, list and revoke tokens for programs.", no_args_is_help=True)


class Platform(StrEnum):
    SLACK = "slack"
    DISCORD = "discord"


_IDS = {Platform.SLACK: "[A-Z][A-Z0-9_]*", Platform.DISCORD: "[0-9]+"}

Name = Annotated[str, typer.Argument(help="What cards call the program, such as ci.")]


@app.command()
def create(
    name: Name,
    platform: Annotated[Platform | None, typer.Option(help="Where its cards appear.")] = None,
    workspace: Annotated[str, typer.Option(metavar="ID", help="The workspace or server.")] = "",
    channel: Annotated[str, typer.Option(metavar="ID", help="The one channel it acts in.")] = "",
    owner: Annotated[str, typer.Option(metavar="ID", help="Who counts as the writer.")] = "",
    admin: Annotated[bool, typer.Option("--admin", help="May clear and edit personas.")] = False,
) -> None:
    """Print a new token, this one time. Without a channel, it shares the terminal's history."""
    require_utf8(name, workspace, channel, owner)
    scope = TERMINAL
    if platform or workspace or channel:
        if not (platform and workspace and channel):
            fail("Give --platform, --workspace and --channel together.", WRONG_USAGE)
        scope = Scope(platform=platform, workspace=workspace, channel=channel)
        for option, given in (("workspace", workspace), ("channel", channel), ("owner", owner)):
            if given and not re.fullmatch(_IDS[platform], given):
                warn(f"--{option} does not look like an id on {platform.title()}. Is it a name?")
        if not owner:
            warn("With no --owner, anyone in the channel can sign off this token's plans.")

    async def make(magi: "Magi", caller: Operator) -> str:
        caller.scope = scope
        return await magi.tokens.create(caller, name, owner, admin=admin)

    print(call(make))
    warn("Keep it now: MAGI stores only its hash.")


@app.command("list")
def list_(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """List the tokens of every channel, without their secrets."""
    tokens = call(lambda magi, caller: magi.tokens.of_all_channels(caller))
    for token in tokens:
        if as_json:
            print_json(token.model_dump(mode="json"))
        else:
            place = "/".join(dict.fromkeys(token.scope.model_dump().values()))
            facts = (token.owner and f"owner {token.owner}", "admin" * token.admin)
            print(token.name, place, f"{token.created_at:%Y-%m-%d}", *filter(None, facts), sep="  ")
    if not tokens:
        warn("There are no tokens.")


@app.command()
def revoke(
    name: Name,
    channel: Annotated[str, typer.Option(metavar="ID", help="If several have this name.")] = "",
) -> None:
    """Stop a token from working. Its open waits and streams end too."""

    async def remove(magi: "Magi", caller: Operator) -> None:
        named = (each for each in await magi.tokens.of_all_channels(caller) if each.name == name)
        scopes = [each.scope for each in named if channel in ("", each.scope.channel)]
        if not scopes:
            fail("No token has that name. `magi token list` shows them.")
        if len(scopes) > 1:
            channels = ", ".join(each.channel for each in scopes)
            fail(f"Several tokens have that name. Add --channel: {channels}.", WRONG_USAGE)
        caller.scope = scopes[0]
        await magi.tokens.revoke(caller, name)

    call(remove)
    warn(f"Revoked {name}.")
