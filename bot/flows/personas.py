"""Reading the personas that are in force, and their earlier versions."""

from bot.chat.cards import PAGE_SIZE, File
from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.private import turn_page
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.personas import reading as views
from core.council.active_personas import ActivePersonas, PersonaVersion
from core.council.personas import NAMES
from core.ledger import persona_versions
from core.locales import Refusal, phrase
from core.service.caller import Role

routes = Routes()


@routes.command(Command("magi", "persona", "persona.command"))
async def persona_command(turn: Turn, _: Invoked) -> None:
    await show(turn)


@routes.click("persona.show")
async def show(turn: Turn) -> None:
    admin = await _may_edit(turn)
    await turn.interaction.tell(views.overview(await active(turn), turn.words, admin=admin))


@routes.click("persona.back")
async def back(turn: Turn) -> None:
    admin = await _may_edit(turn)
    await turn_page(turn, views.overview(await active(turn), turn.words, admin=admin))


@routes.click("persona.open")
async def open_persona(turn: Turn, name: str) -> None:
    admin = await _may_edit(turn)
    seated = await active(turn)
    async with turn.app.ledger.read() as tx:
        edits = await persona_versions.edits(tx, turn.scope, known(name))
    await turn_page(turn, views.persona_card(seated, name, edits, turn.words, admin=admin))


@routes.click("persona.file")
async def send_file(turn: Turn, name: str) -> None:
    await turn.require_member()
    text = (await active(turn)).personas[known(name)].text
    caption = turn.words.notice(phrase("persona.file", name=views.title_of(name, turn.words)))
    await turn.interaction.tell(caption, File(f"{name}.md", f"{text}\n".encode()))


@routes.click("persona.versions")
async def list_versions(turn: Turn, name: str, page: int = 1) -> None:
    await turn.require_member()
    async with turn.app.ledger.read() as tx:
        versions = await persona_versions.newest_first(tx, turn.scope, known(name))
    rest = versions[(max(page, 1) - 1) * PAGE_SIZE :]
    more = len(rest) > PAGE_SIZE
    await turn_page(turn, views.version_list(name, rest[:PAGE_SIZE], page, more, turn.words))


@routes.click("persona.version")
async def open_version(turn: Turn, name: str, source: str, number: int) -> None:
    admin = await _may_edit(turn)
    version = await find_version(turn, name, source, number)
    await turn_page(turn, views.version_card(version, turn.words, admin=admin))


async def active(turn: Turn) -> ActivePersonas:
    async with turn.app.ledger.read() as tx:
        return await persona_versions.seating_in(tx, turn.scope, turn.app.settings.personas_dir)


async def find_version(turn: Turn, name: str, source: str, number: int) -> PersonaVersion:
    async with turn.app.ledger.read() as tx:
        versions = await persona_versions.newest_first(tx, turn.scope, known(name))
    for version in versions:
        if (version.source, version.number) == (source, number):
            return version
    raise Refusal(phrase("persona.no_version", number=number))


def known(name: str) -> str:
    if name not in NAMES:
        raise Refusal(phrase("bot.unknown_action"))
    return name


async def _may_edit(turn: Turn) -> bool:
    """Raises Refusal for someone who may not even read."""
    role = await turn.role()
    if role is Role.OUTSIDER:
        raise Refusal(phrase("bot.members_only"))
    return role is Role.ADMIN
