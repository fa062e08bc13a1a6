"""Refusing a form without losing what was typed into it."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import ClassVar, TypeVar

from bot.chat.cards import Card, Style
from bot.chat.events import Submitted
from bot.chat.forms import Form
from bot.chat.text import Strong, line
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.words import dotted
from core.ledger import working_notes
from core.ledger.working_notes import WorkingNote
from core.locales import Phrase, Refusal, phrase
from core.records import Scope, new_key

routes = Routes()


class Stashed(WorkingNote):
    """Something too long for a button, kept for one person in one channel."""

    kind: ClassVar[str] = "stash"

    scope: Scope
    person: str


class StashedForm(Stashed):
    form: Form


S = TypeVar("S", bound=Stashed)


async def stash(turn: Turn, stashed: Stashed) -> str:
    key = new_key()
    async with turn.app.ledger.write() as tx:
        await working_notes.put(tx, key, stashed)
    return key


async def unstash(turn: Turn, kind: type[S], key: str) -> S:
    async with turn.app.ledger.read() as tx:
        stashed = await working_notes.get(tx, kind, key)
    if stashed is None or (stashed.scope, stashed.person) != (turn.scope, turn.actor):
        raise Refusal(phrase("form.expired"))
    return stashed


async def refuse(turn: Turn, form: Form, problems: Mapping[str, Phrase]) -> None:
    """Show each field's problem. `form` is what Fix reopens, so it must hold the person's text."""
    words = turn.words
    key = await stash(turn, StashedForm(scope=turn.scope, person=turn.actor, form=form))
    worded = {name: words.of(problem) for name, problem in problems.items()}
    labels = {field.name: field.label for field in form.fields}
    card = Card(
        headline=line(words("form.refused")),
        body=tuple(dotted(Strong(labels[name]), text) for name, text in worded.items()),
        buttons=(words.button("common.fix", "form.fix", key, style=Style.PRIMARY),),
    )
    await turn.interaction.refuse(worded, card)


@asynccontextmanager
async def keeping(turn: Turn, form: Form, submitted: Submitted, field: str) -> AsyncIterator[None]:
    """Turn a Refusal inside the block into a problem on one field of the form."""
    try:
        yield
    except Refusal as refusal:
        await refuse(turn, form.filled(submitted.values), {field: refusal.reason})


def filled_in(submitted: Submitted, field: str) -> str:
    if not (text := submitted.values.get(field, "").strip()):
        raise Refusal(phrase("form.blank"))
    return text


@routes.click("form.fix")
async def fix(turn: Turn, key: str) -> None:
    await turn.interaction.open((await unstash(turn, StashedForm, key)).form)
