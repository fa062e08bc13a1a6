"""`magi brief`: the background that every vote in the terminal reads."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import require_utf8, wrong_usage
from bot.cli.screen import harmless, warn
from bot.cli.service import call
from core.council.personas import BRIEF, Source
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi


def brief(
    text: Annotated[str | None, typer.Argument(help='The new brief. "" removes it.')] = None,
) -> None:
    """Show or set the background that every vote reads: who you are, and what matters."""
    require_utf8(text or "")

    async def run(magi: "Magi", caller: Operator) -> str:
        if text is not None:
            with wrong_usage():
                await magi.personas.edit(caller, BRIEF, Source.CHANNEL, text, None)
        return (await magi.personas.active(caller)).text_of(BRIEF)

    if current := call(run):
        print(harmless(current))
    else:
        warn("There is no brief.")
