"""Changing a persona. Each change is a new version, and the channel is told of it."""

from bot.chat.events import Submitted
from bot.chat.forms import FIELD_LIMIT, fits_field, utf16_length
from bot.flows.forms import StashedForm, filled_in, keeping, stash
from bot.flows.persona_news import announce
from bot.flows.personas import active, find_version, known
from bot.flows.private import turn_page
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.views.personas import editing as views
from bot.views.personas.editing import Change
from bot.views.personas.reading import overview
from core.council.active_personas import Edits, PersonaVersion
from core.council.personas import PersonaSet, Source
from core.ledger import persona_versions, preferences
from core.ledger.database import Duplicate, Transaction
from core.ledger.preferences import WHOLE_WORKSPACE
from core.locales import Refusal, phrase
from core.records import Scope

routes = Routes()


class _Overtaken(Exception):
    """Someone else has changed the persona meanwhile."""


@routes.click("persona.edit")
async def open_editor(turn: Turn, name: str, blank: int = 0) -> None:
    await turn.require_admin()
    async with turn.app.ledger.read() as tx:
        # In this order, a change in between is reported on submit and not overwritten.
        edits = await persona_versions.edits(tx, turn.scope, known(name))
        persona = (await turn.app.council.personas(tx, turn.scope))[name]
    text = "" if blank else persona.text
    if not fits_field(text):
        card = views.too_long(name, utf16_length(text), FIELD_LIMIT, turn.words)
        await turn.interaction.tell(card)
        return
    reach = Source.WORKSPACE if persona.source is Source.WORKSPACE else Source.CHANNEL
    form = views.edit_form(name, edits.count, turn.words)
    await turn.interaction.open(form.filled({"text": text, "reach": reach}))


@routes.submit("persona.edit")
async def save(turn: Turn, submitted: Submitted, name: str, seen: int) -> None:
    async with keeping(turn, views.edit_form(known(name), seen, turn.words), submitted, "text"):
        await turn.require_admin()
        text, reach = filled_in(submitted, "text"), _reach(submitted.values.get("reach", ""))
        try:
            changed = await _change(turn, Change.EDITED, name, reach, text, seen)
        except _Overtaken:
            await _offer_again(turn, submitted, name)
        else:
            await turn.tell(phrase("persona.saved" if changed else "persona.unchanged"))


@routes.click("persona.restore")
async def restore(turn: Turn, name: str, source: str, number: int) -> None:
    await turn.require_admin()
    version = await find_version(turn, name, source, number)
    change = Change.RESTORED if version.text else Change.RESET
    await _change_by_button(turn, change, name, version.source, version.text)


@routes.click("persona.reset")
async def reset(turn: Turn, name: str, source: str) -> None:
    await turn.require_admin()
    await _change_by_button(turn, Change.RESET, known(name), _reach(source), "")


@routes.click("persona.set")
async def choose_set(turn: Turn, chosen: str, source: str) -> None:
    await turn.require_admin()
    if chosen not in tuple(PersonaSet):
        raise Refusal(phrase("bot.unknown_action"))
    reach = _reach(source)
    scope = _scope(turn, reach)
    async with turn.app.ledger.write() as tx:
        before = {(await preferences.of(tx, each)).persona_set for each in (scope, turn.scope)}
        await preferences.forget(tx, turn.scope, "persona_set")
        await preferences.choose(tx, scope, "persona_set", chosen)
        if changed := before != {chosen}:
            await announce(turn, tx, Change.CHOSE_SET, chosen, reach)
    await _show_result(turn, changed=changed)


async def _change_by_button(
    turn: Turn, change: Change, name: str, reach: Source, text: str
) -> None:
    try:
        changed = await _change(turn, change, name, reach, text, seen=None)
    except _Overtaken:
        raise Refusal(phrase("persona.try_again")) from None
    await _show_result(turn, changed=changed)


async def _change(
    turn: Turn, change: Change, name: str, reach: Source, text: str, seen: int | None
) -> bool:
    """Return whether anything changed. `seen` is the count of edits when the form was opened."""
    async with turn.app.ledger.write() as tx:
        edits = await persona_versions.edits(tx, turn.scope, name)
        # A text for the whole workspace is meant for this channel too, whose own would hide it.
        wanted = ({Source.CHANNEL: ""} if text else {}) | {reach: text}
        texts = {source: new for source, new in wanted.items() if new != edits.text_of(source)}
        if not texts:
            return False
        if seen not in (None, edits.count):
            raise _Overtaken
        for source, new in texts.items():
            await _add_version(turn, tx, edits, name, source, new)
        await announce(turn, tx, change, name, reach)
    return True


async def _add_version(
    turn: Turn, tx: Transaction, edits: Edits, name: str, source: Source, text: str
) -> None:
    version = PersonaVersion(
        **_scope(turn, source).model_dump(),
        name=name,
        number=edits.next_number(source),
        text=text,
        author=turn.actor,
    )
    try:
        await persona_versions.add(tx, version)
    except Duplicate:
        raise _Overtaken from None


async def _offer_again(turn: Turn, submitted: Submitted, name: str) -> None:
    """Not inline: the open form would go on carrying the count that has just been refused."""
    async with turn.app.ledger.read() as tx:
        edits = await persona_versions.edits(tx, turn.scope, name)
    if not edits.latest:
        raise Refusal(phrase("form.expired"))
    form = views.edit_form(name, edits.count, turn.words).filled(submitted.values)
    key = await stash(turn, StashedForm(scope=turn.scope, person=turn.actor, form=form))
    theirs = max(edits.latest.values(), key=lambda each: (each.created_at, bool(each.text)))
    # The button that reopens it is lost if the answer has to go by direct message.
    await turn.interaction.tell(views.handed_back(submitted.values["text"], turn.words))
    await turn.interaction.tell(views.overtaken(theirs, key, turn.words))


async def _show_result(turn: Turn, *, changed: bool) -> None:
    outcome = turn.words("persona.saved" if changed else "persona.unchanged")
    await turn_page(turn, overview(await active(turn), turn.words, admin=True, outcome=outcome))


def _reach(source: str) -> Source:
    if source not in (Source.CHANNEL, Source.WORKSPACE):
        raise Refusal(phrase("bot.unknown_action"))
    return Source(source)


def _scope(turn: Turn, reach: Source) -> Scope:
    return turn.scope.but(channel=WHOLE_WORKSPACE) if reach is Source.WORKSPACE else turn.scope
