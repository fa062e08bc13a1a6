"""Refusing a form without losing what was typed into it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.chat.cards import Card, Style
from bot.chat.events import Submitted
from bot.chat.forms import Form
from bot.chat.text import Strong, line
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.words import dotted
from core.locales import Refusal
from core.service.stash import Stashed

routes = Routes()


class StashedForm(Stashed):
    form: Form


@asynccontextmanager
async def form_errors(
    request: Request, form: Form, submitted: Submitted, field: str
) -> AsyncIterator[None]:
    """Show a Refusal as a problem of one field, with a button that reopens the filled form."""
    try:
        yield
    except Refusal as refusal:
        words, stashed = request.words, StashedForm(form=form.filled(submitted.values))
        key = await request.magi.stash.put(request.caller, stashed)
        label = next(each.label for each in form.fields if each.name == field)
        card = Card(
            headline=line(words("form.refused")),
            body=(dotted(Strong(label), words.of(refusal.reason)),),
            buttons=(words.button("common.fix", "form.fix", key, style=Style.PRIMARY),),
        )
        await request.interaction.refuse({field: words.of(refusal.reason)}, card)


@routes.click("form.fix")
async def fix(request: Request, key: str) -> None:
    stashed = await request.magi.stash.get(request.caller, StashedForm, key)
    await request.interaction.open(stashed.form)
