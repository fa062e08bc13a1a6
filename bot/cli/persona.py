"""`magi persona`: the texts that the units are given."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.screen import print_json, warn
from bot.cli.screen import show as show_cards
from bot.cli.service import call
from core.council.active_personas import ActivePersonas
from core.council.personas import PersonaSet
from core.service.caller import Operator

if TYPE_CHECKING:
    from core.service.magi import Magi

app = typer.Typer(no_args_is_help=True, help="See the personas, or write them out to edit.")


@app.command()
def show(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Show the texts in force in the terminal, with their source, hash and length."""
    from bot.chat.cards import Card, Preformatted
    from bot.views.personas.reading import facts, heading
    from bot.views.words import Words

    async def find(magi: "Magi", caller: Operator) -> tuple[ActivePersonas, Words]:
        return await magi.personas.active(caller), Words(caller.language)

    active, words = call(find)
    if not as_json:
        show_cards(
            *(
                Card(heading(each, words), (*facts(active, name, words), Preformatted(each.text)))
                for name, each in active.personas.items()
            )
        )
        return
    for name, persona in active.personas.items():
        if persona.warning:
            warn(words.of(persona.warning))
        about = {"name": name, "role": persona.role, **persona.fingerprint.model_dump()}
        print_json({**about, "length": len(persona.text), "text": persona.text})


@app.command()
def export(
    folder: Annotated[
        Path | None, typer.Argument(help="By default MAGI_PERSONAS_DIR, or else ./magi-personas.")
    ] = None,
    persona_set: Annotated[
        PersonaSet, typer.Option("--set", help="Which built-in set.")
    ] = PersonaSet.CLASSIC,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")] = False,
) -> None:
    """Write the built-in texts as files. Votes and `magi eval` read them from MAGI_PERSONAS_DIR."""
    from bot.settings import load_settings
    from core.service.persona_files import export_personas

    configured, folder = load_settings().personas_dir, folder or default_folder()
    print(*export_personas(folder, persona_set, force), sep="\n")
    if configured is None or configured.resolve() != folder.resolve():
        warn(f"To vote with these files, set MAGI_PERSONAS_DIR={folder.resolve()}")


def default_folder() -> Path:
    from bot.settings import load_settings

    return load_settings().personas_dir or Path("magi-personas")
