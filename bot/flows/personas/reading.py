"""Reading the personas that are in force, and their earlier versions."""

from bot.chat.cards import PAGE_SIZE, Card, File
from bot.chat.commands import Command
from bot.chat.events import Invoked
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.personas import reading as views
from core.council.personas import BRIEF
from core.service.caller import Role
from core.service.personas import known

routes = Routes()


@routes.command(Command("magi", "persona", "persona.command"))
async def persona_command(request: Request, _: Invoked) -> None:
    await show(request)


@routes.click("persona.show")
async def show(request: Request) -> None:
    await request.interaction.tell(await overview(request))


@routes.click("persona.back")
async def back(request: Request) -> None:
    await request.turn_page(await overview(request))


@routes.click("persona.open")
async def open_persona(request: Request, name: str) -> None:
    await request.turn_page(await card_of(request, name))


@routes.click("persona.file")
async def send_file(request: Request, name: str) -> None:
    text = (await request.magi.personas.active(request.caller)).text_of(known(name))
    title = views.title_of(name, request.words)
    await request.send(File(f"{name}.md", f"{text}\n".encode()), "persona.file", name=title)


@routes.click("persona.versions")
async def list_versions(request: Request, name: str, page: int = 1) -> None:
    versions = await request.magi.personas.versions(request.caller, name)
    rest = versions[(max(page, 1) - 1) * PAGE_SIZE :]
    more = len(rest) > PAGE_SIZE
    await request.turn_page(views.version_list(name, rest[:PAGE_SIZE], page, more, request.words))


@routes.click("persona.version")
async def open_version(request: Request, name: str, source: str, number: int) -> None:
    _, edits = await request.magi.personas.with_edits(request.caller, name)
    version = await request.magi.personas.version(request.caller, name, source, number)
    admin = await is_admin(request)
    await request.turn_page(views.version_card(version, edits.count, request.words, admin=admin))


async def offer_workplace_set(request: Request) -> None:
    if await request.magi.personas.claim_offer(request.caller):
        await request.interaction.tell(
            views.offer_card(request.catalogue.root_names["magi"], request.words)
        )


async def card_of(request: Request, name: str) -> Card:
    active, edits = await request.magi.personas.with_edits(request.caller, name)
    admin = await is_admin(request)
    if name == BRIEF:
        return views.brief_card(active.versions.get(BRIEF), edits, request.words, admin=admin)
    return views.persona_card(active, name, edits, request.words, admin=admin)


async def overview(request: Request, outcome: str = "") -> Card:
    active = await request.magi.personas.active(request.caller)
    return views.overview(active, request.words, admin=await is_admin(request), outcome=outcome)


async def is_admin(request: Request) -> bool:
    return await request.magi.access.role(request.caller) is Role.ADMIN
