"""Making and revoking a channel's tokens, in private."""

from bot.chat.cards import Card
from bot.chat.commands import Command
from bot.chat.events import Invoked, Submitted
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.tokens import secret_card, token_form, tokens_card
from core.locales import Refusal, phrase

routes = Routes()


@routes.command(Command("magi", "tokens", "token.command"))
async def tokens_command(request: Request, _: Invoked) -> None:
    await request.interaction.tell(await _listing(request))


@routes.click("token.new")
async def open_form(request: Request) -> None:
    await request.magi.access.require_admin(request.caller)
    await request.interaction.open(token_form(request.caller.person, request.words))


@routes.submit("token.new")
async def create(request: Request, submitted: Submitted) -> None:
    name, owner = submitted.values["name"].strip(), submitted.values["owner"]
    admin, form = submitted.values["rights"] == "admin", token_form(owner, request.words)
    async with form_errors(request, form, submitted, "owner" if "," in owner else "name"):
        if "," in owner:
            raise Refusal(phrase("token.one_owner"))
        secret = await request.magi.tokens.create(request.caller, name, owner, admin=admin)
        await request.interaction.tell(secret_card(name, secret, request.words))


@routes.click("token.revoke")
async def revoke(request: Request, name: str) -> None:
    await request.magi.tokens.revoke(request.caller, name)
    await request.turn_page(await _listing(request, request.words("token.revoked", name=name)))


async def _listing(request: Request, news: str = "") -> Card:
    return tokens_card(await request.magi.tokens.of_channel(request.caller), request.words, news)
