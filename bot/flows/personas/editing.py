"""Changing a persona. Each change is a new version, and the channel is told of it."""

from bot.chat.events import Submitted
from bot.chat.forms import FIELD_LIMIT, fits_field, utf16_length
from bot.flows.forms import StashedForm, form_errors
from bot.flows.personas.reading import overview
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.personas import editing as views
from core.council.active_personas import Edits
from core.council.personas import Source
from core.locales import Refusal, phrase
from core.service.personas import PersonaConflict, known

routes = Routes()


@routes.click("persona.edit")
async def open_editor(request: Request, name: str, blank: int = 0) -> None:
    await request.magi.access.require_admin(request.caller)
    active, edits = await request.magi.personas.with_edits(request.caller, name)
    text = "" if blank else active.text_of(name)
    if not fits_field(text):
        card = views.too_long(name, utf16_length(text), FIELD_LIMIT, request.words)
        await request.interaction.tell(card)
        return
    reach = active.versions[name].source if name in active.versions else Source.CHANNEL
    form = views.edit_form(name, edits.count, request.words)
    await request.interaction.open(form.filled({"text": text, "reach": reach}))


@routes.submit("persona.edit")
async def save(request: Request, submitted: Submitted, name: str, seen: int) -> None:
    text, reach = submitted.values["text"], submitted.values["reach"]
    form = views.edit_form(known(name), seen, request.words)
    async with form_errors(request, form, submitted, "text"):
        try:
            changed = await request.magi.personas.edit(request.caller, name, reach, text, seen)
        except PersonaConflict as conflict:
            await _offer_again(request, submitted, name, conflict.edits)
        else:
            await request.tell(_outcome(changed))


@routes.click("persona.restore")
async def restore(
    request: Request, name: str, source: str, number: int, seen: int | None = None
) -> None:
    await _show(
        request, await request.magi.personas.restore(request.caller, name, source, number, seen)
    )


@routes.click("persona.reset")
async def reset(request: Request, name: str, source: str, seen: int | None = None) -> None:
    await _show(request, await request.magi.personas.reset(request.caller, name, source, seen))


@routes.click("persona.set")
async def choose_set(request: Request, chosen: str, source: str) -> None:
    await _show(request, await request.magi.personas.choose_set(request.caller, chosen, source))


async def _offer_again(request: Request, submitted: Submitted, name: str, edits: Edits) -> None:
    """Not inline: the open form would go on carrying the count that has just been refused."""
    if not edits.latest:
        raise Refusal(phrase("form.expired"))
    form = views.edit_form(name, edits.count, request.words).filled(submitted.values)
    key = await request.magi.stash.put(request.caller, StashedForm(form=form))
    theirs = max(edits.latest.values(), key=lambda each: (each.created_at, bool(each.text)))
    # The button that reopens it is lost if the answer has to go by direct message.
    await request.interaction.tell(views.handed_back(submitted.values["text"], request.words))
    await request.interaction.tell(views.edit_conflict(theirs, key, request.words))


async def _show(request: Request, changed: bool) -> None:
    await request.turn_page(await overview(request, request.words(_outcome(changed))))


def _outcome(changed: bool) -> str:
    return "persona.saved" if changed else "persona.unchanged"
