"""The checks of `magi doctor`. They post nothing, download nothing, and can run beside the bot."""

from collections.abc import AsyncIterator

from starlette.applications import Starlette

from bot.chat.events import Event
from bot.chat.ports import Interaction
from bot.flows.catalogue import catalogue
from bot.platforms import HOW_TO_CONNECT, Platforms, check_setting_names
from bot.settings import Settings, load_settings
from bot.views.samples import sample_cards, sample_forms
from core.abilities.toolbox import Toolbox
from core.council.personas import Source
from core.findings import Finding, SetupError
from core.llm.pool import Models
from core.locales import Language
from core.service.health import examine_ledger
from core.service.persona_files import load_personas


async def examine() -> AsyncIterator[Finding]:
    try:
        settings, platforms = load_settings(), Platforms.from_environment()
    except SetupError as error:
        yield Finding("Settings", "Nothing else can be checked until they are valid.", str(error))
        return
    yield check_setting_names()
    yield await examine_ledger(settings)
    yield _personas(settings)
    async with Models(settings) as models, Toolbox(settings) as toolbox:
        for part in (models, toolbox):
            for finding in await part.diagnose():
                yield finding
    for finding in await _platforms(settings, platforms):
        yield finding


def _personas(settings: Settings) -> Finding:
    folder = settings.personas_dir
    if folder and not folder.is_dir():
        return Finding("Personas", f"{folder} is not a folder.", "Correct MAGI_PERSONAS_DIR.")
    personas = load_personas(folder).values()
    if warnings := [each.warning.say(Language.EN) for each in personas if each.warning]:
        fix = "Save each file as UTF-8 text that MAGI may read, or remove it."
        return Finding("Personas", " ".join(warnings), fix)
    files = [f"{each.name}.md" for each in personas if each.source is Source.FILE]
    return Finding("Personas", f"From {', '.join(files)}." if files else "Built in.")


async def _platforms(settings: Settings, platforms: Platforms) -> list[Finding]:
    if not platforms.configured:
        return [Finding("Chat", f"No tokens, so only the terminal works. {HOW_TO_CONNECT}")]
    commands, language = catalogue(settings), settings.default_language
    findings: list[Finding] = []
    for adapter in platforms.adapters(commands, _no_dispatch, Starlette(), language):
        try:
            cards = sample_cards(commands, language)
            findings += await adapter.diagnose(cards, sample_forms(language))
        finally:
            await adapter.close()
    return findings


async def _no_dispatch(interaction: Interaction, event: Event) -> None:
    """An adapter that is never started gets no events."""
