"""The checks of `magi doctor`. They post nothing, download nothing, and can run beside the bot."""

from collections.abc import AsyncIterator

from aiohttp import web

from bot.chat.events import Event
from bot.chat.ports import Interaction
from bot.flows.catalogue import catalogue
from bot.platforms import HOW_TO_CONNECT, Platforms, check_setting_names
from bot.settings import Settings, load_settings
from bot.views.samples import sample_cards, sample_forms
from core.abilities.toolbox import Toolbox
from core.council.personas import Source, load_personas
from core.findings import Finding, SetupError
from core.ledger import counters, jobs
from core.ledger.database import STORAGE_ERRORS
from core.ledger.opening import open_ledger
from core.llm.pool import Models
from core.locales import Language


async def examine() -> AsyncIterator[Finding]:
    try:
        settings, platforms = load_settings(), Platforms.from_environment()
    except SetupError as error:
        yield Finding("Settings", "Nothing else can be checked until they are valid.", str(error))
        return
    yield check_setting_names()
    yield await _ledger(settings)
    yield _personas(settings)
    async with Models(settings) as models, Toolbox(settings) as toolbox:
        for part in (models, toolbox):
            for finding in await part.diagnose():
                yield finding
    for finding in await _platforms(settings, platforms):
        yield finding


async def _ledger(settings: Settings) -> Finding:
    where = "PostgreSQL" if settings.database_url else str(settings.ledger_file)
    try:
        async with open_ledger(settings) as ledger, ledger.write() as tx:
            await counters.probe(tx)
            return Finding("Ledger", f"{where} takes writes. Open jobs: {await jobs.count(tx)}.")
    except SetupError as error:
        return Finding("Ledger", "It cannot be opened.", str(error))
    except STORAGE_ERRORS as error:
        detail = f"{where} takes no writes ({getattr(error, 'orig', error)})."
        return Finding("Ledger", detail, "Make room on its disk, and check who may write there.")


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
    commands, language = catalogue(settings), settings.language or Language.EN
    findings: list[Finding] = []
    for adapter in platforms.adapters(commands, _no_dispatch, web.Application(), language):
        try:
            cards = sample_cards(commands, language)
            findings += await adapter.diagnose(cards, sample_forms(language))
        finally:
            await adapter.close()
    return findings


async def _no_dispatch(interaction: Interaction, event: Event) -> None:
    """An adapter that is never started gets no events."""
